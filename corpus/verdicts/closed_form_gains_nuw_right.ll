; expect: proved
; The strict test keeps it from wrapping.
declare void @use(i32)
define void @src(i32 %n) {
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
  ret void
}
define void @tgt(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %body]
  %c = icmp ult i32 %i, %n
  br i1 %c, label %body, label %exit
body:
  call void @use(i32 %i)
  %j = add nuw i32 %i, 1
  br label %loop
exit:
  ret void
}
