; expect: not-proved
; The product may be reassociated with the quotient only if the negation between them has reassoc too, and only the target's has.
define float @src(float %a, float %b, float %c) {
  %t = fmul reassoc nsz arcp float %a, %b
  %n = fneg nsz float %t
  %r = fdiv reassoc nsz arcp float %n, %a
  ret float %r
}

define float @tgt(float %a, float %b, float %c) {
  %t = fmul reassoc nsz arcp float %a, %b
  %n = fneg reassoc nsz arcp float %t
  %r = fdiv reassoc nsz arcp float %n, %a
  ret float %r
}
