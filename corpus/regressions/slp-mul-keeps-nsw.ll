; RUN: exits 1 widen check --llvm --pass slp-vectorizer --arg=-slp-threshold=-100 %s | grep -c '@f: refuted (poison)'
; LLVM 22 makes the product a shift by 7, and keeps nsw, so that it is poison for 1.
target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @f(i8 %x, i8 %y) {
  %first = mul nsw i8 %x, -128
  %second = shl nsw i8 %y, 1
  %half = insertelement <2 x i8> zeroinitializer, i8 %first, i32 0
  %both = insertelement <2 x i8> %half, i8 %second, i32 1
  ret <2 x i8> %both
}
