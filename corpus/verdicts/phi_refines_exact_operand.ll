; expect: not-proved
; An unknown attribute governs the call, so its operand must be equal; the target's phi replaces poison.
declare i1 @more(i32)
define void @src() {
entry:
  br label %loop
loop:
  %a = phi i32 [poison, %entry], [1, %loop]
  %m = call i1 @more(i32 "my-attribute" %a)
  br i1 %m, label %loop, label %exit
exit:
  ret void
}
define void @tgt() {
entry:
  br label %loop
loop:
  %a = phi i32 [7, %entry], [1, %loop]
  %m = call i1 @more(i32 "my-attribute" %a)
  br i1 %m, label %loop, label %exit
exit:
  ret void
}
