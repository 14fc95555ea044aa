; expect: not-proved
; The source's index is poison, so it passes no pointer; the target passes %p as dead_on_return, which kills the byte that it returns.
declare i1 @more(ptr)
define i8 @src(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [poison, %entry], [poison, %loop]
  %a = getelementptr i8, ptr %p, i64 %i
  %m = call i1 @more(ptr dead_on_return %a)
  br i1 %m, label %loop, label %exit
exit:
  %v = load i8, ptr %p
  ret i8 %v
}
define i8 @tgt(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [0, %loop]
  %a = getelementptr i8, ptr %p, i64 %i
  %m = call i1 @more(ptr dead_on_return %a)
  br i1 %m, label %loop, label %exit
exit:
  %v = load i8, ptr %p
  ret i8 %v
}
