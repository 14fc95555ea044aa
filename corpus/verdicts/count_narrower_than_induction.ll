; expect: not-proved
; An i128 induction variable outlasts a count of 64 bits.
declare i1 @more()
define i128 @src() {
entry:
  br label %loop
loop:
  %i = phi i128 [0, %entry], [%j, %loop]
  %j = add i128 %i, 1
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  %r = and i128 %i, -1
  ret i128 %r
}
define i128 @tgt() {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %j = add i64 %i, 1
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  %r = zext i64 %i to i128
  ret i128 %r
}
