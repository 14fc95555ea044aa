; expect: not-proved
; The two differ only in the last of a million bytes.
define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 1000000, i1 false)
  ret void
}
define void @tgt(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 999999, i1 false)
  ret void
}
