; SELECT and LOWER: an ext of a flagged trunc is an assertion about the wide value, and the reverse.
; widths: N < W

define iW @src_sext(iW %x) {
  %t = trunc nsw iW %x to iN
  %z = sext iN %t to iW
  ret iW %z
}

define iW @tgt_sext(iW %x) {
  ret iW %x
}

define iW @src_zext(iW %x) {
  %t = trunc nuw iW %x to iN
  %z = zext iN %t to iW
  ret iW %z
}

define iW @tgt_zext(iW %x) {
  ret iW %x
}
