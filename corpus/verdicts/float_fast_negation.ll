; expect: proved
; The flags give a negation no other result.
define float @src(float %x) {
  %r = fsub fast float -0.0, %x
  ret float %r
}
define float @tgt(float %x) {
  %r = fneg fast float %x
  ret float %r
}
