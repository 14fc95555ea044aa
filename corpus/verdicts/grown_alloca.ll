; expect: not-refuted
; A larger alloca serves wherever the smaller one did, and the callee sees the same bytes in it.
declare void @use(ptr)
define void @src() {
  %p = alloca i32
  store i32 5, ptr %p
  call void @use(ptr %p)
  ret void
}
define void @tgt() {
  %p = alloca i32, i32 2
  store i32 5, ptr %p
  call void @use(ptr %p)
  ret void
}
