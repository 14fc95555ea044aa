; expect: not-refuted
; parallel_accesses says that there is no loop-carried dependence.
!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
define void @src(ptr %p, ptr %q) {
  e:
  br label %l
  l:
  %i = phi i64 [0, %e], [%n, %l]
  %a = getelementptr i8, ptr %p, i64 %i
  %b = getelementptr i8, ptr %q, i64 %i
  %v = load i8, ptr %a, !llvm.access.group !0
  store i8 %v, ptr %b, !llvm.access.group !0
  %n = add i64 %i, 1
  %c = icmp eq i64 %n, 2
  br i1 %c, label %x, label %l, !llvm.loop !1
  x:
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  %v = load <2 x i8>, ptr %p, align 1
  store <2 x i8> %v, ptr %q, align 1
  ret void
}
