; expect: not-proved
; Each lane is its own quotient.
define <2 x float> @src(<2 x float> %x) {
  %r = fdiv arcp <2 x float> %x, <float 3.0, float 5.0>
  ret <2 x float> %r
}
define <2 x float> @tgt(<2 x float> %x) {
  %r = fdiv arcp <2 x float> %x, <float 5.0, float 3.0>
  ret <2 x float> %r
}
