; expect: not-proved
; The target's first step may leave the object.
declare i1 @more(ptr)
define void @src(ptr %p) {
entry:
  br label %loop
loop:
  %q = getelementptr inbounds i8, ptr %p, i64 8
  %c = call i1 @more(ptr %q)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt(ptr %p) {
entry:
  br label %loop
loop:
  %a = getelementptr inbounds i8, ptr %p, i64 12
  %q = getelementptr inbounds i8, ptr %a, i64 -4
  %c = call i1 @more(ptr %q)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
