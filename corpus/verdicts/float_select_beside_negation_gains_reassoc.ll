; expect: not-proved
; The select takes reassoc from the negation before it, and had none of its own.
define float @src(float %a, float %b, i1 %c) {
  %n = fneg reassoc float %a
  %r = select i1 %c, float %n, float %b
  ret float %r
}

define float @tgt(float %a, float %b, i1 %c) {
  %n = fneg reassoc float %a
  %r = select reassoc i1 %c, float %n, float %b
  ret float %r
}
