; expect: proved
; It is hoisted only as far as the guard.
declare void @use(i32)
define void @src(i32 %n, i32 %y) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %body]
  %c = icmp ne i32 %i, %n
  br i1 %c, label %body, label %exit
body:
  %d = udiv i32 7, %y
  call void @use(i32 %d)
  %j = add i32 %i, 1
  br label %loop
exit:
  ret void
}
define void @tgt(i32 %n, i32 %y) {
entry:
  %g = icmp ne i32 0, %n
  br i1 %g, label %pre, label %exit
pre:
  %d = udiv i32 7, %y
  br label %body
body:
  %i = phi i32 [0, %pre], [%j, %body]
  call void @use(i32 %d)
  %j = add i32 %i, 1
  %c = icmp ne i32 %j, %n
  br i1 %c, label %body, label %exit
exit:
  ret void
}
