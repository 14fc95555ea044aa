; expect: refuted
; A signed quotient leaves a signed remainder.
; modes: --quick
define i64 @src(i64 %a, i64 %b) {
  %q = sdiv i64 %a, %b
  %p = mul i64 %b, %q
  %r = sub i64 %a, %p
  ret i64 %r
}
define i64 @tgt(i64 %a, i64 %b) {
  %r = urem i64 %a, %b
  ret i64 %r
}
