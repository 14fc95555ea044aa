; expect: not-proved
; A loop that may never end cannot gain mustprogress, whatever its latch is.
define void @src(i32 %n) {
entry:
  br label %loop
loop:
  switch i32 %n, label %exit [i32 918273645, label %loop]
exit:
  ret void
}
define void @tgt(i32 %n) {
entry:
  br label %loop
loop:
  switch i32 %n, label %exit [i32 918273645, label %loop], !llvm.loop !0
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
