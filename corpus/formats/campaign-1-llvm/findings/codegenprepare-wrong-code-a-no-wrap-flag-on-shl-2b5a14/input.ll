; RUN: opt-22 '-passes=require<profile-summary>,function(codegenprepare)' -S %s
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr %in) {
n0:
  %raw = load i8, ptr %in, align 1
  %w = zext i8 %raw to i24
  %neg = or i24 %w, -256
  %up = shl nsw i24 %neg, 12
  %z = zext i24 %up to i32
  %m = and i32 %z, 16773120
  ret i32 %m
}
