; E3: a trunc that drops only extension bits is skipped.
; widths: M <= N < V < W

define iW @src_sext(iM %x) {
  %y = sext iM %x to iV
  %t = trunc iV %y to iN
  %z = sext iN %t to iW
  ret iW %z
}

define iW @tgt_sext(iM %x) {
  %y = sext iM %x to iV
  %z = sext iV %y to iW
  ret iW %z
}

define iW @src_zext(iM %x) {
  %y = zext iM %x to iV
  %t = trunc iV %y to iN
  %z = zext iN %t to iW
  ret iW %z
}

define iW @tgt_zext(iM %x) {
  %y = zext iM %x to iV
  %z = zext iV %y to iW
  ret iW %z
}
