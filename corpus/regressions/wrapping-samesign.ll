; RUN: widen check %s
; The narrow sum has the sign of 0 where a widened, wrapping one does not. LLVM 22's TypePromotion gets this wrong.
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"

define i1 @f(i8 %a0) {
b0:
  %v0 = add i8 %a0, 1
  %v1 = icmp samesign ugt i8 %v0, 0
  ret i1 %v1
}
