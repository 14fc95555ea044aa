; RUN: exits 1 widen check --llvm --pass slp-vectorizer %s | grep -c '@f: refuted (poison)'
; LLVM 22 makes the subtraction an addition of -1, to match its neighbour, and keeps nuw.
target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @f(i8 %x) {
  %first = add nuw i8 %x, 1
  %second = sub nuw i8 %x, 1
  %half = insertelement <2 x i8> zeroinitializer, i8 %first, i32 0
  %both = insertelement <2 x i8> %half, i8 %second, i32 1
  ret <2 x i8> %both
}
