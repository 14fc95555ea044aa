; expect: proved
; The target's tag is that of a parent type.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %q
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %q
  %v = load i32, ptr %p, !tbaa !4
  ret i32 %v
}
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{!1, !1, i64 0}
