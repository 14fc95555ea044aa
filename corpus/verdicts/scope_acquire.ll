; expect: not-proved
; !noalias only says the atomic's own location is not *p; another thread may write *p between the release and the acquire.
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

define i32 @src(ptr %p, ptr %q, ptr %r) {
  %a = load i32, ptr %p, !alias.scope !2
  store atomic i32 1, ptr %q release, align 4, !noalias !2
  br label %w
  w:
  %x = load atomic i32, ptr %r acquire, align 4, !noalias !2
  %c = icmp eq i32 %x, 1
  br i1 %c, label %y, label %n
  n:
  ret i32 0
  y:
  %b = load i32, ptr %p, !alias.scope !2
  ret i32 %b
}
define i32 @tgt(ptr %p, ptr %q, ptr %r) {
  %a = load i32, ptr %p, !alias.scope !2
  store atomic i32 1, ptr %q release, align 4, !noalias !2
  br label %w
  w:
  %x = load atomic i32, ptr %r acquire, align 4, !noalias !2
  %c = icmp eq i32 %x, 1
  br i1 %c, label %y, label %n
  n:
  ret i32 0
  y:
  ret i32 %a
}
