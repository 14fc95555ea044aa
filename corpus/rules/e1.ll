; E1: an ext of a zext is one zext, without nneg.
; widths: M < N < W

define iW @src_sext(iM %x) {
  %y = zext iM %x to iN
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_sext(iM %x) {
  %z = zext iM %x to iW
  ret iW %z
}

define iW @src_zext(iM %x) {
  %y = zext iM %x to iN
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_zext(iM %x) {
  %z = zext iM %x to iW
  ret iW %z
}

define iW @src_zext_nneg(iM %x) {
  %y = zext iM %x to iN
  %z = zext nneg iN %y to iW
  ret iW %z
}

define iW @tgt_zext_nneg(iM %x) {
  %z = zext iM %x to iW
  ret iW %z
}
