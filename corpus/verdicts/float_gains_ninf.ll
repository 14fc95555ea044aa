; expect: refuted
; A sum of finite numbers may be infinite.
define float @src(float nofpclass(inf) %a) {
  %r = fadd float %a, %a
  ret float %r
}
define float @tgt(float nofpclass(inf) %a) {
  %r = fadd ninf float %a, %a
  ret float %r
}
