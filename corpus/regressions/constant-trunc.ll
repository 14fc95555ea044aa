; RUN: widen check %s
; The store is of one byte. LLVM 22's TypePromotion makes it four.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define i1 @f(ptr %a0, i16 zeroext %a1) {
b0:
  %v0 = trunc i16 0 to i8
  store i8 %v0, ptr %a0, align 1
  %v1 = zext i8 %v0 to i16
  %v2 = icmp uge i16 %v1, %a1
  ret i1 %v2
}
