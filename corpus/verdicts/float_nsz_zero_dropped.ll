; expect: proved
; The sign of a zero result does not matter.
define float @src(float %x, float %y) {
  %r = fadd nsz float %x, 0.0
  ret float %r
}
define float @tgt(float %x, float %y) {
  ret float %x
}
