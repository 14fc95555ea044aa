; expect: not-proved
; Another thread may store atomically to @g, so the new plain load races and gives undef.
@g = global i32 0

define i32 @src() {
  %a = load atomic i32, ptr @g monotonic, align 4
  ret i32 %a
}
define i32 @tgt() {
  %a = load atomic i32, ptr @g monotonic, align 4
  %v = load i32, ptr @g
  ret i32 %v
}
