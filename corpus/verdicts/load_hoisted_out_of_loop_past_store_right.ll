; expect: proved
; The tags keep the store from the load.
; modes: --quick
define void @src(ptr %p, ptr %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %v = load i32, ptr %p, !tbaa !2
  %w = add i32 %v, 1
  %at = getelementptr i32, ptr %a, i32 %i
  store i32 %w, ptr %at, !tbaa !4
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr %p, ptr %a, i32 %n) {
entry:
  %v = load i32, ptr %p, !tbaa !2
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %w = add i32 %v, 1
  %at = getelementptr i32, ptr %a, i32 %i
  store i32 %w, ptr %at, !tbaa !4
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!"float", !0, i64 0}
!4 = !{!3, !3, i64 0}
