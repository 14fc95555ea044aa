; expect: not-proved
; The target's two stores meet although their scopes keep them apart, and the source has only one store.
define void @src(ptr %p) {
  store i8 1, ptr %p, !alias.scope !3, !noalias !3
  ret void
}
define void @tgt(ptr %p) {
  store i8 2, ptr %p, !alias.scope !3, !noalias !3
  store i8 1, ptr %p, !alias.scope !3, !noalias !3
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
!5 = !{!1,!2}
