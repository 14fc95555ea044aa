; expect: not-proved
; The source selects on poison and passes no pointer; the target passes its alloca to a tail call.
declare i1 @more(ptr)
define void @src() {
entry:
  %s = alloca i8
  br label %loop
loop:
  %c = phi i1 [poison, %entry], [false, %loop]
  %a = select i1 %c, ptr %s, ptr null
  %m = tail call i1 @more(ptr %a)
  br i1 %m, label %loop, label %exit
exit:
  ret void
}
define void @tgt() {
entry:
  %s = alloca i8
  br label %loop
loop:
  %c = phi i1 [true, %entry], [false, %loop]
  %a = select i1 %c, ptr %s, ptr null
  %m = tail call i1 @more(ptr %a)
  br i1 %m, label %loop, label %exit
exit:
  ret void
}
