; expect: not-proved
; The same bits are a NaN as a half, and a number as a bfloat.
define i1 @src() {
  %r = fcmp uno bfloat 0xR7E00, 0xR7E00
  ret i1 %r
}
define i1 @tgt() {
  ret i1 true
}
