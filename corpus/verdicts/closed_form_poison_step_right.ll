; expect: proved
; The step is never poison.
; modes: --quick
declare i1 @more(i32)
define void @src(i32 noundef %s) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %j = add i32 %i, %s
  %c = call i1 @more(i32 %i)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(i32 noundef %s) {
entry:
  br label %loop
loop:
  %k = phi i32 [0, %entry], [%j, %loop]
  %j = add i32 %k, 1
  %i = mul i32 %k, %s
  %c = call i1 @more(i32 %i)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
