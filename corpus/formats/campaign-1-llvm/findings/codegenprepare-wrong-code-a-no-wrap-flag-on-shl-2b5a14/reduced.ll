; RUN: opt-22 '-passes=require<profile-summary>,function(codegenprepare)' -S %s
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr %a0) {
b0:
  %v0 = load i8, ptr %a0, align 1
  %v1 = zext i8 %v0 to i24
  %v2 = or i24 %v1, -1
  %v3 = shl nsw i24 %v2, 8
  %v4 = zext i24 %v3 to i32
  %v5 = and i32 %v4, 0
  ret i32 %v5
}
