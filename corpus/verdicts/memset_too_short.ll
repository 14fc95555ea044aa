; expect: refuted
; The target leaves the last byte as it was.
define void @src(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 %n, i1 false)
  ret void
}
define void @tgt(ptr %p, i64 %n) {
  %m = call i64 @llvm.usub.sat.i64(i64 %n, i64 1)
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 %m, i1 false)
  ret void
}
