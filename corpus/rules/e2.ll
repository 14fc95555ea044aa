; E2: a sext of a sext is one sext.
; widths: M < N < W

define iW @src_sext(iM %x) {
  %y = sext iM %x to iN
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_sext(iM %x) {
  %z = sext iM %x to iW
  ret iW %z
}
