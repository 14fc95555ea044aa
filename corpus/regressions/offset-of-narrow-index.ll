; RUN: exits 1 widen check --llvm --pass separate-const-offset-from-gep %s | grep -c '@f: refuted (value)'
; LLVM 22 moves the 1 out of the index, though the sum wraps at 127 and the address may still be in bounds.
target triple = "riscv64-unknown-linux-gnu"

define ptr @f(ptr %p, i8 %x) {
  %index = add i8 %x, 1
  %r = getelementptr inbounds i8, ptr %p, i8 %index
  ret ptr %r
}
