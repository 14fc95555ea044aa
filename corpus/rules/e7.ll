; E7: an ext moves above and and or.
; widths: N < W

define iW @src_sext_and(iN %a, iN %b) {
  %y = and iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_sext_and(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = and iW %wa, %wb
  ret iW %y
}

define iW @src_sext_or_disjoint(iN %a, iN %b) {
  %y = or disjoint iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_sext_or_disjoint(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = or disjoint iW %wa, %wb
  ret iW %y
}

define iW @src_zext_and(iN %a, iN %b) {
  %y = and iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_zext_and(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = and iW %wa, %wb
  ret iW %y
}

define iW @src_zext_or_disjoint(iN %a, iN %b) {
  %y = or disjoint iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_zext_or_disjoint(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = or disjoint iW %wa, %wb
  ret iW %y
}
