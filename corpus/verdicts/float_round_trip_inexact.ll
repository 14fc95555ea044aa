; expect: refuted
; It does not hold 25.
define i32 @src(i25 %x) {
  %f = uitofp i25 %x to float
  %r = fptoui float %f to i32
  ret i32 %r
}
define i32 @tgt(i25 %x) {
  %r = zext i25 %x to i32
  ret i32 %r
}
