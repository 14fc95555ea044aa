; expect: not-proved
; nsz lets the target give the other zero.
define float @src(float %a, float %b) {
  %r = fadd float %a, %b
  ret float %r
}
define float @tgt(float %a, float %b) {
  %r = fadd nsz float %a, %b
  ret float %r
}
