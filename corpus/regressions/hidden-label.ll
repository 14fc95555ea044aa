; RUN: widen check --exercise --paranoid %s
; In mid-transaction the label of a branch is hidden. The verifier must not pass that on to the encoding.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f(i8 %a0, ptr %a1) {
b0:
  %v0 = zext i8 %a0 to i16
  %v1 = load i8, ptr %a1, align 1
  %v2 = icmp ne i8 %v1, 0
  br label %b1
b1:
  store i8 0, ptr %a1, align 1
  br label %b2
b2:
  store i16 %v0, ptr %a1, align 1
  ret i1 %v2
}
