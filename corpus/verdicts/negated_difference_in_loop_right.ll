; expect: proved
; A sign may move out of a product.
; modes: --quick
declare i1 @more(float)
define void @src(float %x, float %y) {
entry:
  br label %loop
loop:
  %n = fneg float %x
  %r = fmul float %n, %y
  %c = call i1 @more(float %r)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(float %x, float %y) {
entry:
  br label %loop
loop:
  %d = fmul float %x, %y
  %r = fneg float %d
  %c = call i1 @more(float %r)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
