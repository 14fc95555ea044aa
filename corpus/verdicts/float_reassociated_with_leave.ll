; expect: not-refuted
; reassoc allows it.
define half @src(half %a, half %b, half %c) {
  %s = fadd reassoc nsz half %a, %b
  %r = fadd reassoc nsz half %s, %c
  ret half %r
}
define half @tgt(half %a, half %b, half %c) {
  %s = fadd reassoc nsz half %b, %c
  %r = fadd reassoc nsz half %a, %s
  ret half %r
}
