; expect: not-proved
; The first callee may keep the pointer for the second.
define i32 @src() {
  %a = alloca i32
  call void @g(ptr %a)
  store i32 1, ptr %a
  call void @h()
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @tgt() {
  %a = alloca i32
  call void @g(ptr %a)
  store i32 1, ptr %a
  call void @h()
  ret i32 1
}
declare void @g(ptr captures(provenance))
declare void @h()
