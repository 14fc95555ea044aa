; expect: not-proved
; The target writes through a pointer based on the readonly %p.

define void @src(ptr readonly %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %c = icmp eq i64 %i, %j
  br i1 %c, label %a, label %o
  a:
  %r = inttoptr i64 %j to ptr
  store i8 1, ptr %r
  ret void
  o:
  ret void
}
define void @tgt(ptr readonly %p, ptr %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %c = icmp eq i64 %i, %j
  br i1 %c, label %a, label %o
  a:
  %r = inttoptr i64 %i to ptr
  store i8 1, ptr %r
  ret void
  o:
  ret void
}
