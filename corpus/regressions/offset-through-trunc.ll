; RUN: exits 1 widen check --llvm --pass separate-const-offset-from-gep %s | grep -c '@f: refuted (value)'
; LLVM 22 moves the 9 out of the index, though the sum may wrap at 8 bits.
target triple = "aarch64-unknown-linux-gnu"

define ptr @f(ptr %p, i32 %x) {
  %sum = add nuw nsw i32 %x, 9
  %index = trunc i32 %sum to i8
  %r = getelementptr i16, ptr %p, i8 %index
  ret ptr %r
}
