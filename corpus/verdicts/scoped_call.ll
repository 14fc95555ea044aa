; expect: proved
; The call is !noalias with the load's scope, so it does not write *p.
declare void @f()
define i8 @src(ptr %p) {
  %a = load i8, ptr %p, !alias.scope !2
  call void @f(), !noalias !2
  %b = load i8, ptr %p, !alias.scope !2
  ret i8 %b
}
define i8 @tgt(ptr %p) {
  %a = load i8, ptr %p, !alias.scope !2
  call void @f(), !noalias !2
  ret i8 %a
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
