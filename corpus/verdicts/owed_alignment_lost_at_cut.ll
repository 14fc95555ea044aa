; expect: not-proved
; From the second trip on, the target loads with an alignment that the source never promises.
declare i1 @more(i32)
define void @src(ptr %p) {
entry:
  %first = load i32, ptr %p, align 1
  br label %loop
loop:
  %v = load i32, ptr %p, align 1
  %again = load i32, ptr %p, align 1
  %c = call i1 @more(i32 %again)
  br i1 %c, label %latch, label %exit
latch:
  br label %loop
exit:
  ret void
}
define void @tgt(ptr %p) {
entry:
  %first = load i32, ptr %p, align 1
  br label %loop
loop:
  %v = phi i32 [ %first, %entry ], [ %next, %latch ]
  %c = call i1 @more(i32 %v)
  br i1 %c, label %latch, label %exit
latch:
  %next = load i32, ptr %p, align 64
  br label %loop
exit:
  ret void
}
