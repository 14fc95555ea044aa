; expect: not-proved
; A null result is only unused poison in the source, and the target loads through it.
define void @src() {
  %p = call nonnull ptr @al(i64 8)
  ret void
}
define void @tgt() {
  %p = call nonnull ptr @al(i64 8)
  %v = load i8, ptr %p
  ret void
}
declare ptr @al(i64) allocsize(0)
