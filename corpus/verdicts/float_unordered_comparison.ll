; expect: refuted
; Without it, it is not.
define i1 @src(double %a, double %b) {
  %r = fcmp ult double %a, %b
  ret i1 %r
}
define i1 @tgt(double %a, double %b) {
  %r = fcmp ogt double %b, %a
  ret i1 %r
}
