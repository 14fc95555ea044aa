; expect: proved
; With a length of 0 the pointer may be anything.
define void @src(ptr %p) {
  ret void
}
define void @tgt(ptr %p) {
  call void @llvm.memset.p0.i64(ptr poison, i8 0, i64 0, i1 false)
  ret void
}
