; expect: not-proved
; The target freezes the same number, but the one that comes from the readonly %p, and writes through it.
define void @src(ptr readonly %p, ptr %q) {
entry:
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %c = icmp eq i64 %i, %j
  br i1 %c, label %then, label %exit
then:
  %a = freeze i64 %j
  %r = inttoptr i64 %a to ptr
  store i8 1, ptr %r
  ret void
exit:
  ret void
}
define void @tgt(ptr readonly %p, ptr %q) {
entry:
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %c = icmp eq i64 %i, %j
  br i1 %c, label %then, label %exit
then:
  %a = freeze i64 %i
  %r = inttoptr i64 %a to ptr
  store i8 1, ptr %r
  ret void
exit:
  ret void
}
