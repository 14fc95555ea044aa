; expect: not-refuted
; A scope that no !noalias names says nothing.
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

define i32 @src(ptr %p) {
  %v = load volatile i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load volatile i32, ptr %p, !alias.scope !2
  ret i32 %v
}
