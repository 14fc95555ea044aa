; expect: not-refuted
; The layout says function pointers are 4-aligned.
target datalayout = "e-Fi32"
declare void @k()
define i64 @src() {
  %i = ptrtoint ptr @k to i64
  %r = and i64 %i, 3
  ret i64 %r
}
define i64 @tgt() {
  ret i64 0
}
