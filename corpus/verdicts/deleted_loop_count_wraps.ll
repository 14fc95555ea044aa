; expect: not-proved
; With the greatest bound the test never fails, and the count wraps at 2^64.
define void @src(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%j, %loop]
  %j = add i64 %i, 1
  %c = icmp ule i64 %i, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(i64 %n) {
  ret void
}
