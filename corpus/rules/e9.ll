; E9: a zext moves above lshr.
; widths: N < W

define iW @src_lshr_exact(iN %a, iN %b) {
  %y = lshr exact iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_lshr_exact(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = lshr exact iW %wa, %wb
  ret iW %y
}
