; expect: refuted
; The greatest lane is not the least.
define i8 @src(<3 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.smax.v3i8(<3 x i8> %v)
  ret i8 %r
}
define i8 @tgt(<3 x i8> %v) {
  %r = call i8 @llvm.vector.reduce.smin.v3i8(<3 x i8> %v)
  ret i8 %r
}
