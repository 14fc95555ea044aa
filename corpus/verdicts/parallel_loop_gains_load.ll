; expect: not-proved
; The loop is marked parallel, and each trip of the target now reads a place that another trip may write.
define void @src(ptr %p, ptr %a, i32 %n) {
entry:
  %v = load i32, ptr %p, !llvm.access.group !0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %at = getelementptr i32, ptr %a, i32 %i
  store i32 %i, ptr %at, !llvm.access.group !0
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}
define void @tgt(ptr %p, ptr %a, i32 %n) {
entry:
  %v = load i32, ptr %p, !llvm.access.group !0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %w = load i32, ptr %p, !llvm.access.group !0
  %at = getelementptr i32, ptr %a, i32 %i
  store i32 %i, ptr %at, !llvm.access.group !0
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit, !llvm.loop !1
exit:
  ret void
}
!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
