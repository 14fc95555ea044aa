; expect: refuted
; -0.0 plus 0.0 is 0.0.
define float @src(float %x, float %y) {
  %r = fadd float %x, 0.0
  ret float %r
}
define float @tgt(float %x, float %y) {
  ret float %x
}
