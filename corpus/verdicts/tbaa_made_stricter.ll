; expect: not-proved
; The load may meet the store, which its new tag forbids.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %q, !tbaa !5
  %a = load i32, ptr %p, !tbaa !6
  ret i32 %a
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %q, !tbaa !5
  %a = load i32, ptr %p, !tbaa !4
  ret i32 %a
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
!7 = !{!"pair", !2, i64 0, !2, i64 4}
!8 = !{!7, !2, i64 0}
!9 = !{!7, !2, i64 4}
!10 = !{!"other root"}
!11 = !{!"int", !10, i64 0}
!12 = !{!11, !11, i64 0}
