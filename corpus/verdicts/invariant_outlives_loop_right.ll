; expect: proved
; After the loop it is at most the bound.
declare void @use(i32)
define i1 @src(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %body]
  %c = icmp ult i32 %i, %n
  br i1 %c, label %body, label %exit
body:
  call void @use(i32 %i)
  %j = add i32 %i, 1
  br label %loop
exit:
  %big = icmp ugt i32 %n, 918273645
  %in = icmp ugt i32 %i, %n
  %r = and i1 %big, %in
  ret i1 %r
}
define i1 @tgt(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %body]
  %c = icmp ult i32 %i, %n
  br i1 %c, label %body, label %exit
body:
  call void @use(i32 %i)
  %j = add i32 %i, 1
  br label %loop
exit:
  ret i1 false
}
