; E4: the trunc of a widened value is skipped. Its flag is the proof; the origin table only says when to try.
; widths: N < V < W

define iW @src_sext(iV %x) {
  %y = add iV %x, %x
  %t = trunc nsw iV %y to iN
  %z = sext iN %t to iW
  ret iW %z
}

define iW @tgt_sext(iV %x) {
  %y = add iV %x, %x
  %z = sext iV %y to iW
  ret iW %z
}

define iW @src_zext(iV %x) {
  %y = add iV %x, %x
  %t = trunc nuw iV %y to iN
  %z = zext iN %t to iW
  ret iW %z
}

define iW @tgt_zext(iV %x) {
  %y = add iV %x, %x
  %z = zext iV %y to iW
  ret iW %z
}
