; expect: not-proved
; The source's variable is poison from the second trip on, so it never stores %p; the target does, which breaks captures(none).
@g = global ptr null
define void @src(ptr captures(none) %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [-1, %entry], [%j, %loop]
  %t = phi i32 [0, %entry], [%u, %loop]
  %j = add nuw nsw i32 %i, 1
  %c = icmp ne i32 %i, -1
  %a = select i1 %c, ptr %p, ptr null
  store ptr %a, ptr @g
  %u = add i32 %t, 1
  %m = icmp ult i32 %u, 1000000
  br i1 %m, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr captures(none) %p) {
entry:
  br label %loop
loop:
  %t = phi i32 [0, %entry], [%u, %loop]
  %c = icmp ne i32 %t, 0
  %a = select i1 %c, ptr %p, ptr null
  store ptr %a, ptr @g
  %u = add i32 %t, 1
  %m = icmp ult i32 %u, 1000000
  br i1 %m, label %loop, label %exit
exit:
  ret void
}
