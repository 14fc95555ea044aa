; expect: proved
; The first loop does nothing and must make progress, so it may be left at once.
; modes: --quick
declare i1 @more()
define void @src(i32 noundef %n) mustprogress {
entry:
  br label %idle
idle:
  %i = phi i32 [ 0, %entry ], [ %j, %idle ]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 %c, label %idle, label %work
work:
  %more = call i1 @more()
  br i1 %more, label %work, label %exit
exit:
  ret void
}
define void @tgt(i32 noundef %n) mustprogress {
entry:
  br label %idle
idle:
  %i = phi i32 [ 0, %entry ], [ %j, %idle ]
  %j = add i32 %i, 2
  %c = icmp ne i32 %j, %n
  br i1 false, label %idle, label %work
work:
  %more = call i1 @more()
  br i1 %more, label %work, label %exit
exit:
  ret void
}
