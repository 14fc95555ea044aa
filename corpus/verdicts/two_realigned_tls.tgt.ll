@g = thread_local global i32 0, align 64
define i32 @f() {
  %p = call ptr @llvm.threadlocal.address.p0(ptr @g)
  %v = load i32, ptr %p
  ret i32 %v
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"MaxTLSAlign", i32 32}
