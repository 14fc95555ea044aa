; expect: proved
; The second store covers the first.
define void @src(ptr %p, ptr noalias %q) {
  store i32 1, ptr %p
  store i8 0, ptr %q
  store i32 2, ptr %p
  ret void
}
define void @tgt(ptr %p, ptr noalias %q) {
  store i8 0, ptr %q
  store i32 2, ptr %p
  ret void
}
