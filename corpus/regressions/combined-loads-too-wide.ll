; RUN: exits 1 widen check --llvm --pass aggressive-instcombine %s | grep -c '@f: failed (invalid-ir)'
; LLVM 22 combines the two loads into one of 32 bits, and extends that to 24.
target triple = "x86_64-unknown-linux-gnu"

define i24 @f(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  %low = load i16, ptr %p
  %high = load i16, ptr %q
  %wide.low = zext i16 %low to i24
  %wide.high = zext i16 %high to i24
  %shifted = shl i24 %wide.high, 16
  %r = or i24 %wide.low, %shifted
  ret i24 %r
}
