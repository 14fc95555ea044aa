; expect: not-proved
; The new loop is marked parallel, and carries a dependence.
define void @src(ptr %p) {
entry:
  %a = load i32, ptr %p, !llvm.access.group !0
  %b = add i32 %a, 1
  store i32 %b, ptr %p, !llvm.access.group !0
  %c = load i32, ptr %p, !llvm.access.group !0
  %d = add i32 %c, 1
  store i32 %d, ptr %p, !llvm.access.group !0
  ret void
}
define void @tgt(ptr %p) {
entry:
  br label %l
l:
  %i = phi i1 [false,%entry],[true,%l]
  %a = load i32, ptr %p, !llvm.access.group !0
  %b = add i32 %a, 1
  store i32 %b, ptr %p, !llvm.access.group !0
  br i1 %i, label %e, label %l, !llvm.loop !1
e:
  ret void
}
!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
