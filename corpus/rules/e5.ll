; E5: a sext moves above an operation with nsw. Its flags stay, and other users get a flagged trunc.
; widths: N < W

define iW @src_add_nsw(iN %a, iN %b) {
  %y = add nsw iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_add_nsw(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = add nsw iW %wa, %wb
  ret iW %y
}

define iW @src_add_nuw_nsw(iN %a, iN %b) {
  %y = add nuw nsw iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_add_nuw_nsw(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = add nuw nsw iW %wa, %wb
  ret iW %y
}

define iW @src_sub_nsw(iN %a, iN %b) {
  %y = sub nsw iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_sub_nsw(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = sub nsw iW %wa, %wb
  ret iW %y
}

define iW @src_sub_nuw_nsw(iN %a, iN %b) {
  %y = sub nuw nsw iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_sub_nuw_nsw(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = sub nuw nsw iW %wa, %wb
  ret iW %y
}

define iW @src_mul_nsw(iN %a, iN %b) {
  %y = mul nsw iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_mul_nsw(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = mul nsw iW %wa, %wb
  ret iW %y
}

define iW @src_mul_nuw_nsw(iN %a, iN %b) {
  %y = mul nuw nsw iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_mul_nuw_nsw(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = mul nuw nsw iW %wa, %wb
  ret iW %y
}

define iW @src_shl_nsw(iN %a, iN %b) {
  %y = shl nsw iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_shl_nsw(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = shl nsw iW %wa, %wb
  ret iW %y
}

define iW @src_shl_nuw_nsw(iN %a, iN %b) {
  %y = shl nuw nsw iN %a, %b
  %z = sext iN %y to iW
  ret iW %z
}

define iW @tgt_shl_nuw_nsw(iN %a, iN %b) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = shl nuw nsw iW %wa, %wb
  ret iW %y
}

define iW @src_other_user(iN %a, iN %b, ptr %p) {
  %y = add nsw iN %a, %b
  %z = sext iN %y to iW
  store iN %y, ptr %p
  ret iW %z
}

define iW @tgt_other_user(iN %a, iN %b, ptr %p) {
  %wa = sext iN %a to iW
  %wb = sext iN %b to iW
  %y = add nsw iW %wa, %wb
  %t = trunc nsw iW %y to iN
  store iN %t, ptr %p
  ret iW %y
}
