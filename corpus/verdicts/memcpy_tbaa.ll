; expect: not-refuted
; The memcpy's !tbaa keeps it from the int.
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}

define i32 @src(ptr %p, ptr %q, ptr %r) {
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %r, i64 4, i1 false), !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q, ptr %r) {
  %v = load i32, ptr %p, !tbaa !3
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %r, i64 4, i1 false), !tbaa !4
  ret i32 %v
}
