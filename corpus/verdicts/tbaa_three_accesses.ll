; expect: not-refuted
; The int load and the float store cannot alias, so the load may sink.
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
define i32 @src(ptr %p, ptr %q) {
  %a = load i32, ptr %p, !tbaa !3
  %b = load i32, ptr %q, !tbaa !4
  %c = add i32 %b, 1
  store i32 %c, ptr %q, !tbaa !4
  ret i32 %a
}
define i32 @tgt(ptr %p, ptr %q) {
  %b = load i32, ptr %q, !tbaa !4
  %c = add i32 %b, 1
  store i32 %c, ptr %q, !tbaa !4
  %a = load i32, ptr %p, !tbaa !3
  ret i32 %a
}
