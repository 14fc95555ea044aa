; RUN: exits 1 widen check --llvm --pass instcombine %s | grep -c 'refuted (poison)'
; Both values of the index name a lane. LLVM 22 takes any undef index to be out of range, and returns poison.
define i8 @f(i1 %c, <2 x i8> %v) {
  %index = xor i1 %c, undef
  %r = extractelement <2 x i8> %v, i1 %index
  ret i8 %r
}
