; expect: not-refuted
; A defined global with no alignment gets the preferred one.
@b = global [64 x i8] zeroinitializer
define i64 @src() {
  %v = load i64, ptr @b, align 1
  ret i64 %v
}
define i64 @tgt() {
  %v = load i64, ptr @b, align 16
  ret i64 %v
}
