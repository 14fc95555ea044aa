; expect: proved
; It may be fused.
; modes: --quick
define float @src(float %x, float %y) {
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float 1.0)
  ret float %r
}
define float @tgt(float %x, float %y) {
  %r = call float @llvm.fma.f32(float %x, float %y, float 1.0)
  ret float %r
}
