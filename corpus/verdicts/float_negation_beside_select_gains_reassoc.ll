; expect: not-proved
; The negation takes reassoc from the select after it, and had none of its own.
define float @src(float %a, float %b, i1 %c) {
  %n = fneg float %a
  %r = select reassoc i1 %c, float %n, float %b
  ret float %r
}

define float @tgt(float %a, float %b, i1 %c) {
  %n = fneg reassoc float %a
  %r = select reassoc i1 %c, float %n, float %b
  ret float %r
}
