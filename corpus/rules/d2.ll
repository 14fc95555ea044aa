; D2: a shift is done at a wider type. A right shift first gets the high bits that it brings down.
; widths: N < W

define iN @src_shl(iN %a, iN %b, iW noundef %a.junk) {
  %y = shl nsw iN %a, %b
  ret iN %y
}

define iN @tgt_shl(iN %a, iN %b, iW noundef %a.junk) {
  %a.low = zext iN %a to iW
  %a.high = shl iW %a.junk, N
  %wa = or iW %a.low, %a.high
  %wb = zext iN %b to iW
  %y = shl iW %wa, %wb
  %t = trunc iW %y to iN
  ret iN %t
}

define iN @src_lshr(iN %a, iN %b, iW noundef %a.junk) {
  %y = lshr exact iN %a, %b
  ret iN %y
}

define iN @tgt_lshr(iN %a, iN %b, iW noundef %a.junk) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = lshr iW %wa, %wb
  %t = trunc iW %y to iN
  ret iN %t
}

define iN @src_ashr(iN %a, iN %b, iW noundef %a.junk) {
  %y = ashr exact iN %a, %b
  ret iN %y
}

define iN @tgt_ashr(iN %a, iN %b, iW noundef %a.junk) {
  %wa = sext iN %a to iW
  %wb = zext iN %b to iW
  %y = ashr iW %wa, %wb
  %t = trunc iW %y to iN
  ret iN %t
}
