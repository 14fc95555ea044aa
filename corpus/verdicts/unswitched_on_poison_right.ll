; expect: proved
; The flag is frozen.
declare i1 @more()
declare void @use()
define void @src(i1 %b) {
entry:
  br label %loop
loop:
  %c = call i1 @more()
  br i1 %c, label %body, label %exit
body:
  br i1 %b, label %then, label %loop
then:
  call void @use()
  br label %loop
exit:
  ret void
}
define void @tgt(i1 %b) {
entry:
  %f = freeze i1 %b
  br i1 %f, label %yes, label %no
yes:
  %c = call i1 @more()
  br i1 %c, label %then, label %exit
then:
  call void @use()
  br label %yes
no:
  %d = call i1 @more()
  br i1 %d, label %no, label %exit
exit:
  ret void
}
