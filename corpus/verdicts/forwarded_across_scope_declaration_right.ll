; expect: proved
; The store and the load are in one instance of the scope.
declare void @f() memory(none)
define i32 @src(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !2
  call void @f()
  %v = load i32, ptr %p, !alias.scope !2
  ret i32 %v
}
define i32 @tgt(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !2
  call void @f()
  ret i32 1
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
