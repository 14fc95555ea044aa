; RUN: exits 1 widen check --llvm --pass separate-const-offset-from-gep %s | grep -c '@f: refuted (poison)'
; The constant wraps to 4 when it is scaled. LLVM 22 keeps nusw on the rest, which may then overflow.
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i64 %x, ptr %p) {
  %half = lshr i64 %x, 1
  %index = sub i64 %half, 4611686018427387903
  %r = getelementptr nusw i32, ptr %p, i64 %index
  ret ptr %r
}
