; expect: refuted
; It need not: the product may have another sign or payload.
define float @src(float %x) {
  ret float %x
}
define float @tgt(float %x) {
  %r = fmul float %x, 1.0
  ret float %r
}
