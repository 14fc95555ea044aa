declare void @a() noreturn
!0 = !{ptr @a}
define void @f(ptr %p) {
  call void %p(), !callees !0
  ret void
}
