; E8: an ext moves above xor. The engine does so only when %b is a constant.
; widths: N < W

define iW @src_sext(iN %a, iN %b) {
  %y = xor iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_sext(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = xor iW %wa, %wb
  ret iW %y
}

define iW @src_zext(iN %a, iN %b) {
  %y = xor iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_zext(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = xor iW %wa, %wb
  ret iW %y
}
