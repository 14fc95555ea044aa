; LLVM reads a vector of nothing but undef as undef, and the output must still match what was proved.
; RUN: widen opt --stress %s -o - | FileCheck %s

; CHECK: xor <4 x i8> %v, undef
; CHECK: add <4 x i8> %{{.*}}, poison
define void @f(<4 x i8> %v, ptr %p, ptr %q) {
  %a = extractelement <4 x i8> %v, i32 2
  %b = xor i8 %a, undef
  store i8 %b, ptr %p
  %c = extractelement <4 x i8> %v, i32 1
  %d = add i8 %c, poison
  store i8 %d, ptr %q
  ret void
}
