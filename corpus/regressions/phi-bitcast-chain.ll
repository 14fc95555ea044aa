; RUN: exits 1 widen check --llvm %s | grep -c '@f: refuted (memory)'
; The phi is cast to float and back. LLVM 22 makes it a phi of floats, and the store then writes poison.
target triple = "x86_64-unknown-linux-gnu"

define float @f(float %x, i1 %c, ptr %p) {
e:
  %a = bitcast float %x to i32
  br label %l
l:
  %i = phi i32 [%a, %e], [%n, %l]
  %u = bitcast i32 %i to float
  %n = bitcast float %u to i32
  store i32 %n, ptr %p
  br i1 %c, label %l, label %r
r:
  ret float %u
}
