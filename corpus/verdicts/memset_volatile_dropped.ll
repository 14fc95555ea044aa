; expect: not-proved
; A volatile memset is an event.
define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 1, i1 true)
  ret void
}
define void @tgt(ptr %p) {
  store i8 0, ptr %p
  ret void
}
