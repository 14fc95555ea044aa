; RUN: widen check %s
; Multiplying poison is no branch on it. LLVM 22 gets this wrong.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

declare { i128, i1 } @llvm.umul.with.overflow.i128(i128, i128)

define i1 @f(i128 %a0) {
b0:
  %v0 = call { i128, i1 } @llvm.umul.with.overflow.i128(i128 %a0, i128 0)
  %v1 = extractvalue { i128, i1 } %v0, 1
  ret i1 %v1
}
