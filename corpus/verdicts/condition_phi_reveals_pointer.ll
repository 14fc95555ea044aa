; expect: not-proved
; The source selects on poison, so it stores no pointer; the target stores %p, which breaks captures(none).
@g = global ptr null
declare i1 @more()
define void @src(ptr captures(none) %p) {
entry:
  br label %loop
loop:
  %c = phi i1 [poison, %entry], [false, %loop]
  %a = select i1 %c, ptr %p, ptr null
  store ptr %a, ptr @g
  %m = call i1 @more()
  br i1 %m, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr captures(none) %p) {
entry:
  br label %loop
loop:
  %c = phi i1 [true, %entry], [false, %loop]
  %a = select i1 %c, ptr %p, ptr null
  store ptr %a, ptr @g
  %m = call i1 @more()
  br i1 %m, label %loop, label %exit
exit:
  ret void
}
