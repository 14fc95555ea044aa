; expect: not-proved
; Where x equals y the target has -0, and the source +0.
declare i1 @more(float)
define void @src(float %x, float %y) {
entry:
  br label %loop
loop:
  %n = fneg float %x
  %r = fadd float %n, %y
  %c = call i1 @more(float %r)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(float %x, float %y) {
entry:
  br label %loop
loop:
  %d = fsub float %x, %y
  %r = fneg float %d
  %c = call i1 @more(float %r)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
