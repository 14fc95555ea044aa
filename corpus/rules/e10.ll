; E10: an ext moves above a shl whose result is masked to N bits. Under a zext, nsw is dropped.
; The engine does so only when %mask is a constant.
; widths: N < W

define iW @src_sext(iN %a, iN %b, iN %mask) {
  %m = zext iN %mask to iW
  %y = shl nuw iN %a, %b
  %z = sext iN %y to iW
  %r = and iW %z, %m
  ret iW %r
}

define iW @tgt_sext(iN %a, iN %b, iN %mask) {
  %m = zext iN %mask to iW
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = shl nuw iW %wa, %wb
  %r = and iW %y, %m
  ret iW %r
}

define iW @src_zext(iN %a, iN %b, iN %mask) {
  %m = zext iN %mask to iW
  %y = shl nsw iN %a, %b
  %z = zext iN %y to iW
  %r = and iW %z, %m
  ret iW %r
}

define iW @tgt_zext(iN %a, iN %b, iN %mask) {
  %m = zext iN %mask to iW
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = shl iW %wa, %wb
  %r = and iW %y, %m
  ret iW %r
}
