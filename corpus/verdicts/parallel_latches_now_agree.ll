; expect: not-proved
; The source's latches name two loop nodes, so LLVM reads neither; the target's agree, which makes a loop with a dependence parallel.
define void @src(ptr %p, i32 %n, i1 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %l], [%j, %r]
  %v = load i32, ptr %p, !llvm.access.group !2
  %w = mul i32 %v, 3
  store i32 %w, ptr %p, !llvm.access.group !2
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, %n
  br i1 %c, label %exit, label %body
body:
  br i1 %b, label %l, label %r
l:
  br label %loop, !llvm.loop !0
r:
  br label %loop, !llvm.loop !3
exit:
  ret void
}
define void @tgt(ptr %p, i32 %n, i1 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %l], [%j, %r]
  %v = load i32, ptr %p, !llvm.access.group !2
  %w = mul i32 %v, 3
  store i32 %w, ptr %p, !llvm.access.group !2
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, %n
  br i1 %c, label %exit, label %body
body:
  br i1 %b, label %l, label %r
l:
  br label %loop, !llvm.loop !0
r:
  br label %loop, !llvm.loop !0
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.parallel_accesses", !2}
!2 = distinct !{}
!3 = distinct !{!3, !1}
