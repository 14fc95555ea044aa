; expect: not-proved
; Without nsw the counter turns negative after 2^31 trips.
declare i1 @more(i64, i32)
define void @src(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %m = phi i32 [ 128, %entry ], [ %n, %loop ]
  %w = sext i32 %i to i64
  %more = call i1 @more(i64 %w, i32 %m)
  %j = add i32 %i, 1
  %n = ashr i32 %m, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %m = phi i32 [ 128, %entry ], [ %n, %loop ]
  %w = zext nneg i32 %i to i64
  %more = call i1 @more(i64 %w, i32 %m)
  %j = add i32 %i, 1
  %n = lshr i32 %m, 1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
