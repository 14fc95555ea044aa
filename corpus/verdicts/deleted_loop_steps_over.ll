; expect: not-proved
; A step of 2 never meets an odd bound.
define i32 @src(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %j = add i32 %i, 2
  %c = icmp ne i32 %i, %n
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %i
}
define i32 @tgt(i32 %n) {
  ret i32 %n
}
