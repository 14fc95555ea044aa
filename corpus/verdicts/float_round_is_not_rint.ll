; expect: refuted
; They differ on a tie.
define float @src(float %x, float %y) {
  %r = call float @llvm.round.f32(float %x)
  ret float %r
}
define float @tgt(float %x, float %y) {
  %r = call float @llvm.rint.f32(float %x)
  ret float %r
}
