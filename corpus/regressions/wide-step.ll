; RUN: widen check %s
; A step of -1 at more than 64 bits still scales to -2. LLVM 22 gets this wrong.
target datalayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i386-unknown-linux-gnu"

define i8 @f(i105 %a0, ptr %a1) {
b0:
  br label %b1
b1:
  %v0 = phi i105 [ %a0, %b0 ], [ %v3, %b1 ]
  %v1 = getelementptr i8, ptr %a1, i32 1
  %v2 = getelementptr i16, ptr %v1, i105 %v0
  %v3 = add i105 %v0, -1
  br i1 false, label %b1, label %b2
b2:
  %v4 = load i8, ptr %v2, align 1
  ret i8 %v4
}
