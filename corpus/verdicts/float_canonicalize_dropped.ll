; expect: not-proved
; A signaling NaN must be made quiet.
define float @src(float %x, float %y) {
  %r = call float @llvm.canonicalize.f32(float %x)
  ret float %r
}
define float @tgt(float %x, float %y) {
  ret float %x
}
