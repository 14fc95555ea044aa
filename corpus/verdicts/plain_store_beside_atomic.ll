; expect: not-proved
; The new plain store races with other threads' atomic accesses.
@g = global i32 0

define void @src() {
  store atomic i32 1, ptr @g seq_cst, align 4
  ret void
}
define void @tgt() {
  store atomic i32 1, ptr @g seq_cst, align 4
  store i32 1, ptr @g
  ret void
}
