; RUN: exits 1 widen check --llvm --pass slp-vectorizer %s | grep -c ': refuted'
; Lane 2 is undef. LLVM 22 fills it with %x, which may be poison.
target triple = "aarch64-unknown-linux-gnu"

define <4 x i8> @f(i8 %x) {
  %next = add i8 %x, 1
  %one = insertelement <4 x i8> undef, i8 %next, i8 0
  %two = insertelement <4 x i8> %one, i8 %next, i8 1
  %three = insertelement <4 x i8> %two, i8 %x, i8 3
  ret <4 x i8> %three
}
