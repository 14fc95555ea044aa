; expect: not-proved
; The product must not be rounded.
define float @src(float %x, float %y) {
  %r = call float @llvm.fma.f32(float %x, float %y, float -1.0)
  ret float %r
}
define float @tgt(float %x, float %y) {
  %m = fmul float %x, %y
  %r = fadd float %m, -1.0
  ret float %r
}
