; expect: not-proved
; Each store says that it does not meet the other.
define void @src(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2, !noalias !2
  ret void
}
define void @tgt(ptr %p) {
  store i32 1, ptr %p, !alias.scope !2, !noalias !2
  store i32 1, ptr %p, !alias.scope !2, !noalias !2
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
