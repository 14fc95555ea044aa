; expect: proved
; The alloca never escapes.
declare void @see(ptr captures(none))
declare i1 @more()
define void @src() {
  %a = alloca i32
  br label %loop
loop:
  %c = call i1 @more()
  call void @see(ptr %a)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
define void @tgt() {
  %a = alloca i32
  br label %loop
loop:
  %c = tail call i1 @more()
  call void @see(ptr %a)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
