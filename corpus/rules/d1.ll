; D1: an operation is done at a wider type, without flags. The junk arguments are the arbitrary high bits of an any-extend.
; widths: N < W

define iN @src_add(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %y = add nsw iN %a, %b
  ret iN %y
}

define iN @tgt_add(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %a.low = zext iN %a to iW
  %a.high = shl iW %a.junk, N
  %wa = or iW %a.low, %a.high
  %b.low = zext iN %b to iW
  %b.high = shl iW %b.junk, N
  %wb = or iW %b.low, %b.high
  %y = add iW %wa, %wb
  %t = trunc iW %y to iN
  ret iN %t
}

define iN @src_sub(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %y = sub nuw iN %a, %b
  ret iN %y
}

define iN @tgt_sub(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %a.low = zext iN %a to iW
  %a.high = shl iW %a.junk, N
  %wa = or iW %a.low, %a.high
  %b.low = zext iN %b to iW
  %b.high = shl iW %b.junk, N
  %wb = or iW %b.low, %b.high
  %y = sub iW %wa, %wb
  %t = trunc iW %y to iN
  ret iN %t
}

define iN @src_mul(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %y = mul nsw iN %a, %b
  ret iN %y
}

define iN @tgt_mul(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %a.low = zext iN %a to iW
  %a.high = shl iW %a.junk, N
  %wa = or iW %a.low, %a.high
  %b.low = zext iN %b to iW
  %b.high = shl iW %b.junk, N
  %wb = or iW %b.low, %b.high
  %y = mul iW %wa, %wb
  %t = trunc iW %y to iN
  ret iN %t
}

define iN @src_and(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %y = and iN %a, %b
  ret iN %y
}

define iN @tgt_and(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %a.low = zext iN %a to iW
  %a.high = shl iW %a.junk, N
  %wa = or iW %a.low, %a.high
  %b.low = zext iN %b to iW
  %b.high = shl iW %b.junk, N
  %wb = or iW %b.low, %b.high
  %y = and iW %wa, %wb
  %t = trunc iW %y to iN
  ret iN %t
}

define iN @src_or(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %y = or disjoint iN %a, %b
  ret iN %y
}

define iN @tgt_or(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %a.low = zext iN %a to iW
  %a.high = shl iW %a.junk, N
  %wa = or iW %a.low, %a.high
  %b.low = zext iN %b to iW
  %b.high = shl iW %b.junk, N
  %wb = or iW %b.low, %b.high
  %y = or iW %wa, %wb
  %t = trunc iW %y to iN
  ret iN %t
}

define iN @src_xor(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %y = xor iN %a, %b
  ret iN %y
}

define iN @tgt_xor(iN %a, iN %b, iW noundef %a.junk, iW noundef %b.junk) {
  %a.low = zext iN %a to iW
  %a.high = shl iW %a.junk, N
  %wa = or iW %a.low, %a.high
  %b.low = zext iN %b to iW
  %b.high = shl iW %b.junk, N
  %wb = or iW %b.low, %b.high
  %y = xor iW %wa, %wb
  %t = trunc iW %y to iN
  ret iN %t
}
