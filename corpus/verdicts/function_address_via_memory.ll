; expect: not-refuted
; @k is 16-aligned.
target datalayout = "Fn8"
declare void @k() align 16
define i64 @src() {
  ret i64 0
}
define i64 @tgt() {
  %s = alloca ptr
  store ptr @k, ptr %s
  %i = load i64, ptr %s
  %c = and i64 %i, 15
  ret i64 %c
}
