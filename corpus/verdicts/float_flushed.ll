; expect: not-proved
; Where subnormals are flushed, a comparison with zero is not a test of the bits.
define i1 @src(float %x) "denormal-fp-math"="preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt(float %x) "denormal-fp-math"="preserve-sign" {
  %b = bitcast float %x to i32
  %m = shl i32 %b, 1
  %r = icmp eq i32 %m, 0
  ret i1 %r
}
