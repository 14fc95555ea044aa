; expect: not-proved
; The narrow variable wraps after 2^31 trips, and the wide one does not.
declare i1 @more(i64)
define void @src() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%j, %loop]
  %j = add i32 %i, 1
  %w = sext i32 %i to i64
  %c = call i1 @more(i64 %w)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt() {
entry:
  br label %loop
loop:
  %w = phi i64 [0, %entry], [%j, %loop]
  %j = add i64 %w, 1
  %c = call i1 @more(i64 %w)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
