; expect: not-refuted
; An immutable !tbaa tag says the memory is constant, so the store cannot alias it.
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0, i64 1}
!3 = !{!1, !1, i64 0}

define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %q
  %b = load i32, ptr %p, !tbaa !2
  ret i32 %b
}
define i32 @tgt(ptr %p, ptr %q) {
  %b = load i32, ptr %p, !tbaa !2
  store i32 1, ptr %q
  ret i32 %b
}
