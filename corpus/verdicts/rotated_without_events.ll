; expect: not-proved
; The rotated loop returns the sum of the trip before the last.
; modes: --quick
define i32 @src(ptr %p) {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %j, %body ]
  %sum = phi i32 [ 0, %entry ], [ %next, %body ]
  %c = icmp ult i64 %i, 10000000
  br i1 %c, label %body, label %exit
body:
  %at = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %next = add i32 %sum, %v
  %j = add i64 %i, 1
  br label %head
exit:
  ret i32 %sum
}
define i32 @tgt(ptr %p) {
entry:
  br label %body
body:
  %i = phi i64 [ 0, %entry ], [ %j, %body ]
  %sum = phi i32 [ 0, %entry ], [ %next, %body ]
  %at = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %at
  %next = add i32 %sum, %v
  %j = add i64 %i, 1
  %c = icmp ult i64 %j, 10000000
  br i1 %c, label %body, label %exit
exit:
  ret i32 %sum
}
