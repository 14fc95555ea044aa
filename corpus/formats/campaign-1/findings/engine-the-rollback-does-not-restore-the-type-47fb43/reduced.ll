; RUN: widen check --plant undo-type %s
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i16 @f(i8 %a0) {
b0:
  %v0 = or i8 %a0, %a0
  %v1 = sext i8 %v0 to i16
  ret i16 %v1
}
