; expect: proved
; The callee only reads the alloca.
define i32 @src() {
  %a = alloca i32
  call void @g(ptr %a)
  store i32 1, ptr %a
  call void @h(ptr %a)
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @tgt() {
  %a = alloca i32
  call void @g(ptr %a)
  store i32 1, ptr %a
  call void @h(ptr %a)
  ret i32 1
}
declare void @g(ptr captures(none))
declare void @h(ptr readonly captures(none))
