; E6: a zext moves above an operation with nuw. Its flags stay, and other users get a flagged trunc.
; widths: N < W

define iW @src_add_nuw(iN %a, iN %b) {
  %y = add nuw iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_add_nuw(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = add nuw iW %wa, %wb
  ret iW %y
}

define iW @src_add_nuw_nsw(iN %a, iN %b) {
  %y = add nuw nsw iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_add_nuw_nsw(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = add nuw nsw iW %wa, %wb
  ret iW %y
}

define iW @src_sub_nuw(iN %a, iN %b) {
  %y = sub nuw iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_sub_nuw(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = sub nuw iW %wa, %wb
  ret iW %y
}

define iW @src_sub_nuw_nsw(iN %a, iN %b) {
  %y = sub nuw nsw iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_sub_nuw_nsw(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = sub nuw nsw iW %wa, %wb
  ret iW %y
}

define iW @src_mul_nuw(iN %a, iN %b) {
  %y = mul nuw iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_mul_nuw(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = mul nuw iW %wa, %wb
  ret iW %y
}

define iW @src_mul_nuw_nsw(iN %a, iN %b) {
  %y = mul nuw nsw iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_mul_nuw_nsw(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = mul nuw nsw iW %wa, %wb
  ret iW %y
}

define iW @src_shl_nuw(iN %a, iN %b) {
  %y = shl nuw iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_shl_nuw(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = shl nuw iW %wa, %wb
  ret iW %y
}

define iW @src_shl_nuw_nsw(iN %a, iN %b) {
  %y = shl nuw nsw iN %a, %b
  %z = zext iN %y to iW
  ret iW %z
}

define iW @tgt_shl_nuw_nsw(iN %a, iN %b) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = shl nuw nsw iW %wa, %wb
  ret iW %y
}

define iW @src_other_user(iN %a, iN %b, ptr %p) {
  %y = add nuw iN %a, %b
  %z = zext iN %y to iW
  store iN %y, ptr %p
  ret iW %z
}

define iW @tgt_other_user(iN %a, iN %b, ptr %p) {
  %wa = zext iN %a to iW
  %wb = zext iN %b to iW
  %y = add nuw iW %wa, %wb
  %t = trunc nuw iW %y to iN
  store iN %t, ptr %p
  ret iW %y
}
