; expect: not-refuted
; The target's tag is the parent of the source's, so it says less.
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!1, !1, i64 0}
define i32 @src(ptr %p) {
  %v = load volatile i32, ptr %p, !tbaa !3
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load volatile i32, ptr %p, !tbaa !4
  ret i32 %v
}
