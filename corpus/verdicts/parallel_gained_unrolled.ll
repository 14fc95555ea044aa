; expect: not-proved
; The loop carries a dependence, so it may not be marked parallel.
define void @src(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %v = load i32, ptr %p, !llvm.access.group !2
  %w = mul i32 %v, 3
  store i32 %w, ptr %p, !llvm.access.group !2
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, 4
  br i1 %c, label %exit, label %loop
exit:
  ret void
}
define void @tgt(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %v = load i32, ptr %p, !llvm.access.group !2
  %w = mul i32 %v, 3
  store i32 %w, ptr %p, !llvm.access.group !2
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, 4
  br i1 %c, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.parallel_accesses", !2}
!2 = distinct !{}
