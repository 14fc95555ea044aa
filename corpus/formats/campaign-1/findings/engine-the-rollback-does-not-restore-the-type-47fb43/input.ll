; RUN: widen check --plant undo-type %s
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g = dso_local global [4096 x i8] zeroinitializer, align 16

define i1 @f(i32 %v2, i1 signext %v7, ptr %v11, ptr %v13) {
b1:
  %v3 = or i32 %v2, %v2
  %v4 = sext i32 %v3 to i64
  %v6 = getelementptr i16, ptr @g, i64 %v4
  br i1 %v7, label %b9, label %b19
b9:
  %v10 = load i48, ptr %v6, align 1
  %v12 = load i8, ptr %v11, align 1
  %v14 = load i8, ptr %v13, align 1
  %v15 = icmp ne i8 %v12, %v14
  br i1 %v15, label %b17, label %b19
b17:
  ret i1 %v15
b19:
  ret i1 false
}
