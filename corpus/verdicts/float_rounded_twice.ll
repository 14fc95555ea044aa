; expect: refuted
; Rounding twice is not rounding once.
define half @src(double %x) {
  %r = fptrunc double %x to half
  ret half %r
}
define half @tgt(double %x) {
  %f = fptrunc double %x to float
  %r = fptrunc float %f to half
  ret half %r
}
