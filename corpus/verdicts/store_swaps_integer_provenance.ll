; expect: not-proved
; The target stores the same number, but from the readonly %p, then loads it and writes through it.
declare i1 @more()
define void @src(ptr readonly %p, ptr %q, ptr %s) {
entry:
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %c = icmp eq i64 %i, %j
  br i1 %c, label %then, label %exit
then:
  store i64 %j, ptr %s
  %m = call i1 @more()
  %a = load i64, ptr %s
  %r = inttoptr i64 %a to ptr
  store i8 1, ptr %r
  ret void
exit:
  ret void
}
define void @tgt(ptr readonly %p, ptr %q, ptr %s) {
entry:
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %c = icmp eq i64 %i, %j
  br i1 %c, label %then, label %exit
then:
  store i64 %i, ptr %s
  %m = call i1 @more()
  %a = load i64, ptr %s
  %r = inttoptr i64 %a to ptr
  store i8 1, ptr %r
  ret void
exit:
  ret void
}
