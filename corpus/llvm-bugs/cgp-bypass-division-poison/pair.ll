target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i64 @src(i64 %n, i64 %d) {
  %q = udiv i64 %n, %d
  ret i64 %q
}

define i64 @tgt(i64 %n, i64 %d) {
  %1 = or i64 %n, %d
  %2 = and i64 %1, -4294967296
  %3 = icmp eq i64 %2, 0
  br i1 %3, label %4, label %9

4:
  %5 = trunc i64 %d to i32
  %6 = trunc i64 %n to i32
  %7 = udiv i32 %6, %5
  %8 = zext i32 %7 to i64
  br label %11

9:
  %10 = udiv i64 %n, %d
  br label %11

11:
  %12 = phi i64 [ %8, %4 ], [ %10, %9 ]
  ret i64 %12
}
