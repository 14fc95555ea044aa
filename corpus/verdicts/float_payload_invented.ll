; expect: refuted
; With no NaN among the operands, the payload is the preferred one.
define i32 @src() {
  %q = fdiv float 0.0, 0.0
  %r = bitcast float %q to i32
  ret i32 %r
}
define i32 @tgt() {
  ret i32 2143289345
}
