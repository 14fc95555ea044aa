; expect: not-proved
; The declaration begins the scope afresh, so the store before it is not kept from the load.
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !2
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  ret i32 1
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
