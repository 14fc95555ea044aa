; expect: proved
; A float holds any 24 bits.
define i32 @src(i24 %x) {
  %f = uitofp i24 %x to float
  %r = fptoui float %f to i32
  ret i32 %r
}
define i32 @tgt(i24 %x) {
  %r = zext i24 %x to i32
  ret i32 %r
}
