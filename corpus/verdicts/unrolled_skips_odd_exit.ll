; expect: not-proved
; The copy in the middle has lost its test, and the bound may be odd.
declare void @use(i32)
define void @src(i32 %m) {
entry:
  %h = or i32 %m, 1048576
  %n = and i32 %h, -1
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  call void @use(i32 %i)
  %j = add i32 %i, 1
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(i32 %m) {
entry:
  %h = or i32 %m, 1048576
  %n = and i32 %h, -1
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  call void @use(i32 %i)
  %k = add i32 %i, 1
  call void @use(i32 %k)
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
