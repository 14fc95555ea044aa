; Products and quotients that bit-blasting does not finish. A budget of 1 shows that Z3 is not needed.
; RUN: exits 0 widen prove --budget 1 %s | FileCheck %s

; CHECK: @src_mul32: proved{{$}}
define i64 @src_mul32(i32 %a, i32 %b, i32 %c) {
  %s = add nsw i32 %a, %c
  %m = mul nsw i32 %s, %b
  %r = sext i32 %m to i64
  ret i64 %r
}
define i64 @tgt_mul32(i32 %a, i32 %b, i32 %c) {
  %wa = sext i32 %a to i64
  %wb = sext i32 %b to i64
  %wc = sext i32 %c to i64
  %s = add nsw i64 %wa, %wc
  %r = mul nsw i64 %s, %wb
  ret i64 %r
}

; CHECK: @src_div32: proved{{$}}
define i64 @src_div32(i32 %a, i32 %b) {
  %d = udiv i32 %a, %b
  %r = zext i32 %d to i64
  ret i64 %r
}
define i64 @tgt_div32(i32 %a, i32 %b) {
  %wa = zext i32 %a to i64
  %wb = zext i32 %b to i64
  %r = udiv i64 %wa, %wb
  ret i64 %r
}

; CHECK: @src_mul64: proved{{$}}
define i128 @src_mul64(i64 %a, i64 %b, i64 %c) {
  %s = add nsw i64 %a, %c
  %m = mul nsw i64 %s, %b
  %r = sext i64 %m to i128
  ret i128 %r
}
define i128 @tgt_mul64(i64 %a, i64 %b, i64 %c) {
  %wa = sext i64 %a to i128
  %wb = sext i64 %b to i128
  %wc = sext i64 %c to i128
  %s = add nsw i128 %wa, %wc
  %r = mul nsw i128 %s, %wb
  ret i128 %r
}

; CHECK: @src_div64: proved{{$}}
define i128 @src_div64(i64 %a, i64 %b) {
  %d = udiv i64 %a, %b
  %r = zext i64 %d to i128
  ret i128 %r
}
define i128 @tgt_div64(i64 %a, i64 %b) {
  %wa = zext i64 %a to i128
  %wb = zext i64 %b to i128
  %r = udiv i128 %wa, %wb
  ret i128 %r
}
