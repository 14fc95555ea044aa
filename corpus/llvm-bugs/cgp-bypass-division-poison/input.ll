target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i64 @f(i64 %n, i64 %d) {
  %q = udiv i64 %n, %d
  ret i64 %q
}
