; D3: an ext to an undesirable type is rebuilt from the ext that feeds it.
; widths: M < N < W

define iW @src_sext_sext(iM %x) {
  %y = sext iM %x to iN
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_sext_sext(iM %x) {
  %z = sext iM %x to iW
  ret iW %z
}

define iW @src_sext_zext(iM %x) {
  %y = zext iM %x to iN
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_sext_zext(iM %x) {
  %z = zext iM %x to iW
  ret iW %z
}

define iW @src_zext_zext(iM %x) {
  %y = zext iM %x to iN
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_zext_zext(iM %x) {
  %z = zext iM %x to iW
  ret iW %z
}
