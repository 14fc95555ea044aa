; expect: not-refuted
; An immutable !tbaa tag says the memory is constant, so @e cannot change it.
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0, i64 1}
!3 = !{!1, !1, i64 0}
declare void @e()

define i32 @src(ptr %p) {
  %a = load i32, ptr %p, !tbaa !2
  call void @e()
  %b = load i32, ptr %p, !tbaa !2
  ret i32 %b
}
define i32 @tgt(ptr %p) {
  %a = load i32, ptr %p, !tbaa !2
  call void @e()
  ret i32 %a
}
