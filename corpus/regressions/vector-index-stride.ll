; RUN: exits 1 widen check --llvm --pass instcombine %s | grep -c ': refuted'
; The lanes are three bytes apart. LLVM 22 drops the zero index, and then steps by the four bytes of an i24 in an array.
define ptr @f(ptr %p, i64 %i) {
  %lane = getelementptr <4 x i24>, ptr %p, i64 0, i64 %i
  ret ptr %lane
}
