; RUN: exits 1 widen check --llvm --pass slp-vectorizer --arg=-slp-threshold=-100 %s | grep -c '@f: refuted (value)'
; LLVM 22 makes the addition of 0 an and, to match its neighbour, with the wrong neutral operand.
target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @f(i8 %x) {
  %first = add i8 %x, 0
  %second = and i8 %x, 1
  %half = insertelement <2 x i8> zeroinitializer, i8 %first, i32 0
  %both = insertelement <2 x i8> %half, i8 %second, i32 1
  ret <2 x i8> %both
}
