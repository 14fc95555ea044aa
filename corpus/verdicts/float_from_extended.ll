; expect: refuted
; Read as unsigned, a sign-extended byte is another number.
define float @src(i8 %x, float %y) {
  %w = sext i8 %x to i32
  %c = uitofp i32 %w to float
  %r = fmul float %c, %y
  ret float %r
}
define float @tgt(i8 %x, float %y) {
  %c = sitofp i8 %x to float
  %r = fmul float %c, %y
  ret float %r
}
