; expect: proved
; A zero-extended byte is the same number.
define float @src(i8 %x, float %y) {
  %w = zext i8 %x to i32
  %c = sitofp i32 %w to float
  %r = fmul float %c, %y
  ret float %r
}
define float @tgt(i8 %x, float %y) {
  %c = uitofp i8 %x to float
  %r = fmul float %c, %y
  ret float %r
}
