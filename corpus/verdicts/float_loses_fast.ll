; expect: proved
; A flag only permits.
define float @src(float %a, float %b) {
  %r = fadd fast float %a, %b
  ret float %r
}
define float @tgt(float %a, float %b) {
  %r = fadd nnan float %b, %a
  ret float %r
}
