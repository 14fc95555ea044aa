; expect: not-proved
; Only one of two latches is marked, so the loop need not end and cannot be deleted.
define void @src(i32 %n, i1 %b) {
entry:
  br label %loop
loop:
  %c = icmp eq i32 %n, 918273645
  br i1 %c, label %body, label %exit
body:
  br i1 %b, label %l, label %r
l:
  br label %loop, !llvm.loop !0
r:
  br label %loop
exit:
  ret void
}
define void @tgt(i32 %n, i1 %b) {
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
