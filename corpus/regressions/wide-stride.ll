; RUN: widen check %s
; A stride does not fit 32 bits. LLVM 22 gets this wrong.
target triple = "x86_64-unknown-linux-gnu"
define i8 @f(ptr %p, i64 %i, i8 %x, i1 %c) {
  %at = getelementptr [4294967300 x i8], ptr %p, i64 %i
  br i1 %c, label %read, label %skip
read:
  %v = load i8, ptr %at
  ret i8 %v
skip:
  ret i8 0
}
