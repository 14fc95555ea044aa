; RUN: widen check %s
; Addresses that meet in nested phis. LLVM 22 never finishes this with -addr-sink-new-phis.
target datalayout = "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"
target triple = "i386-unknown-linux-gnu"

define i8 @f(i8 %a0, i1 %a1, ptr %a2) {
b0:
  %v0 = trunc i8 %a0 to i1
  br i1 %a1, label %b1, label %b5
b1:
  br i1 %a1, label %b2, label %b3
b2:
  %v1 = getelementptr inbounds i32, ptr %a2, i1 %a1
  br label %b4
b3:
  %v2 = getelementptr inbounds i32, ptr %a2, i1 %a1
  br label %b4
b4:
  %v3 = phi ptr [ %v1, %b2 ], [ %v2, %b3 ]
  store i1 %v0, ptr %a2, align 1
  br label %b5
b5:
  %v4 = phi ptr [ %v3, %b4 ], [ %a2, %b0 ]
  %v5 = load i8, ptr %v4, align 1
  ret i8 %v5
}
