; expect: not-refuted
; The memset is !noalias with the load's scope.
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

define i8 @src(ptr %p, ptr %q) {
  call void @llvm.memset.p0.i64(ptr %q, i8 1, i64 1, i1 false), !noalias !2
  %v = load i8, ptr %p, !alias.scope !2
  ret i8 %v
}
define i8 @tgt(ptr %p, ptr %q) {
  %v = load i8, ptr %p, !alias.scope !2
  call void @llvm.memset.p0.i64(ptr %q, i8 1, i64 1, i1 false), !noalias !2
  ret i8 %v
}
