; VECTOR: an operation on one extracted lane is done on the vector. A divisor fills every lane.
; widths: N > 2

define iN @src_add(<2 x iN> %v) {
  %e = extractelement <2 x iN> %v, i32 1
  %r = add nsw iN %e, 3
  ret iN %r
}

define iN @tgt_add(<2 x iN> %v) {
  %w = add nsw <2 x iN> %v, <iN poison, iN 3>
  %r = extractelement <2 x iN> %w, i32 1
  ret iN %r
}

define iN @src_sdiv(<2 x iN> %v) {
  %e = extractelement <2 x iN> %v, i32 1
  %r = sdiv iN %e, 3
  ret iN %r
}

define iN @tgt_sdiv(<2 x iN> %v) {
  %w = sdiv <2 x iN> %v, <iN 3, iN 3>
  %r = extractelement <2 x iN> %w, i32 1
  ret iN %r
}

define iN @src_urem(<2 x iN> %v) {
  %e = extractelement <2 x iN> %v, i32 1
  %r = urem iN %e, 3
  ret iN %r
}

define iN @tgt_urem(<2 x iN> %v) {
  %w = urem <2 x iN> %v, <iN 3, iN 3>
  %r = extractelement <2 x iN> %w, i32 1
  ret iN %r
}
