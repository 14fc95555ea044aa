; expect: proved
; The sign of a product is that of its factors, whatever the rounding.
define half @src(half %x, half %y) {
  %n = fneg half %x
  %r = fmul half %n, %y
  ret half %r
}
define half @tgt(half %x, half %y) {
  %p = fmul half %y, %x
  %r = fneg half %p
  ret half %r
}
