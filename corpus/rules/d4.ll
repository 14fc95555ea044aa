; D4: a load extends arbitrarily, and its users get a trunc.
; widths: N < W

define iN @src_load(ptr %p, iW noundef %a.junk) {
  %a = load iN, ptr %p
  ret iN %a
}

define iN @tgt_load(ptr %p, iW noundef %a.junk) {
  %a = load iN, ptr %p
  %a.low = zext iN %a to iW
  %a.high = shl iW %a.junk, N
  %wa = or iW %a.low, %a.high
  %t = trunc iW %wa to iN
  ret iN %t
}
