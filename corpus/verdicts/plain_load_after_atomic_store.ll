; expect: not-proved
; Another thread may store atomically to @g, so the new plain load races and gives undef.
@g = global i32 0

define i32 @src() {
  store atomic i32 1, ptr @g seq_cst, align 4
  ret i32 1
}
define i32 @tgt() {
  store atomic i32 1, ptr @g seq_cst, align 4
  %v = load i32, ptr @g
  ret i32 %v
}
