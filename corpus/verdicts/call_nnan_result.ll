; expect: not-refuted
; With nnan a NaN result is poison, and all ones is a NaN.
declare float @k()

define i1 @src() {
  %r = call nnan float @k()
  %i = bitcast float %r to i32
  %c = icmp eq i32 %i, -1
  ret i1 %c
}
define i1 @tgt() {
  %r = call nnan float @k()
  %i = bitcast float %r to i32
  ret i1 false
}
