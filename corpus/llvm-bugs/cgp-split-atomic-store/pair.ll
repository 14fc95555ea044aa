target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @src(i32 %count, float %mean, ptr %p) {
  %bits = bitcast float %mean to i32
  %low = zext i32 %count to i64
  %wide = zext i32 %bits to i64
  %high = shl i64 %wide, 32
  %both = or i64 %low, %high
  store atomic i64 %both, ptr %p seq_cst, align 8
  ret void
}

define void @tgt(i32 %count, float %mean, ptr %p) {
  %bits = bitcast float %mean to i32
  %low = zext i32 %count to i64
  %wide = zext i32 %bits to i64
  %high = shl i64 %wide, 32
  %both = or i64 %low, %high
  store i32 %count, ptr %p, align 8
  %1 = getelementptr i32, ptr %p, i32 1
  store i32 %bits, ptr %1, align 4
  ret void
}
