; expect: refuted
; Another thread may see one byte without the other.
define void @src(ptr %p) {
  store atomic i16 257, ptr %p monotonic, align 2
  ret void
}
define void @tgt(ptr %p) {
  store atomic i8 1, ptr %p monotonic, align 1
  %q = getelementptr i8, ptr %p, i64 1
  store atomic i8 1, ptr %q monotonic, align 1
  ret void
}
