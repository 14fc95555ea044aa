; expect: refuted
; Addition rounds, so it does not associate.
define half @src(half %a, half %b, half %c) {
  %s = fadd half %a, %b
  %r = fadd half %s, %c
  ret half %r
}
define half @tgt(half %a, half %b, half %c) {
  %s = fadd half %b, %c
  %r = fadd half %a, %s
  ret half %r
}
