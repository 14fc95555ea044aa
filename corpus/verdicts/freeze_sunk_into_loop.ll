; expect: not-proved
; One frozen value becomes another on each trip.
declare i1 @more(i32)
define void @src(i32 %x) {
entry:
  %f = freeze i32 %x
  br label %loop
loop:
  %c = call i1 @more(i32 %f)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(i32 %x) {
entry:
  br label %loop
loop:
  %f = freeze i32 %x
  %c = call i1 @more(i32 %f)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
