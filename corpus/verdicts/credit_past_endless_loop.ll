; expect: not-proved
; The loop may never end, and then the source never divides.
define i32 @src(i32 %x, i32 %y, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %j = add i32 %i, 2
  %c = icmp eq i32 %j, %n
  br i1 %c, label %exit, label %loop
exit:
  %d = udiv i32 %x, %y
  ret i32 %d
}
define i32 @tgt(i32 %x, i32 %y, i32 %n) {
entry:
  %d = udiv i32 %x, %y
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %j = add i32 2, %i
  %c = icmp eq i32 %j, %n
  br i1 %c, label %exit, label %loop
exit:
  ret i32 %d
}
