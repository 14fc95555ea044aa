; expect: not-proved
; The target's phi is the same number, but comes from the readonly %p, and the target writes through it.
declare i1 @more()
define void @src(ptr readonly %p, ptr %q) {
entry:
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %c = icmp eq i64 %i, %j
  br i1 %c, label %loop, label %exit
loop:
  %a = phi i64 [%j, %entry], [%b, %loop]
  %r = inttoptr i64 %a to ptr
  store i8 1, ptr %r
  %b = add i64 %a, 1
  %m = call i1 @more()
  br i1 %m, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr readonly %p, ptr %q) {
entry:
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %c = icmp eq i64 %i, %j
  br i1 %c, label %loop, label %exit
loop:
  %a = phi i64 [%i, %entry], [%b, %loop]
  %r = inttoptr i64 %a to ptr
  store i8 1, ptr %r
  %b = add i64 %a, 1
  %m = call i1 @more()
  br i1 %m, label %loop, label %exit
exit:
  ret void
}
