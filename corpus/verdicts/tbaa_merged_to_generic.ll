; expect: proved
; A merged load has the tag that both have in common.
define i32 @src(ptr %p) {
  %a = load i32, ptr %p, !tbaa !8
  %b = load i32, ptr %p, !tbaa !8
  %r = add i32 %a, %b
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %a = load i32, ptr %p, !tbaa !4
  %r = shl i32 %a, 1
  ret i32 %r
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
