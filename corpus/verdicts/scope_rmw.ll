; expect: not-proved
; !noalias only says the atomic's own location is not *p; another thread may write *p between the release and the acquire.
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

define i32 @src(ptr %p, ptr %q, ptr %r) {
  %a = load i32, ptr %p, !alias.scope !2
  %x = atomicrmw add ptr %q, i32 1 seq_cst, !noalias !2
  %y = atomicrmw add ptr %r, i32 1 seq_cst, !noalias !2
  %c = icmp eq i32 %y, 7
  br i1 %c, label %z, label %n
  n:
  ret i32 0
  z:
  %b = load i32, ptr %p, !alias.scope !2
  ret i32 %b
}
define i32 @tgt(ptr %p, ptr %q, ptr %r) {
  %a = load i32, ptr %p, !alias.scope !2
  %x = atomicrmw add ptr %q, i32 1 seq_cst, !noalias !2
  %y = atomicrmw add ptr %r, i32 1 seq_cst, !noalias !2
  %c = icmp eq i32 %y, 7
  br i1 %c, label %z, label %n
  n:
  ret i32 0
  z:
  ret i32 %a
}
