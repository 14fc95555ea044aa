; expect: not-refuted
; @k is 16-aligned.
target datalayout = "e-Fn8"
define void @k() align 16 { ret void }
define i64 @src() {
  %i = ptrtoint ptr @k to i64
  %r = and i64 %i, 15
  ret i64 %r
}
define i64 @tgt() {
  ret i64 0
}
