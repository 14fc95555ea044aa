; expect: refuted
; The second lane is part of the count, which moves every bit out.
define <8 x i16> @src(<8 x i16> %v) {
  %r = call <8 x i16> @llvm.x86.sse2.psrl.w(<8 x i16> %v, <8 x i16> <i16 3, i16 1, i16 0, i16 0, i16 9, i16 9, i16 9, i16 9>)
  ret <8 x i16> %r
}
define <8 x i16> @tgt(<8 x i16> %v) {
  %r = lshr <8 x i16> %v, splat (i16 3)
  ret <8 x i16> %r
}
