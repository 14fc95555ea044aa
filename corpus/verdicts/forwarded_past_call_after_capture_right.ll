; expect: proved
; The first call does not keep the pointer.
declare void @see(ptr captures(none))
declare void @f()
define i32 @src(ptr noalias %p) {
  call void @see(ptr %p)
  store i32 1, ptr %p
  call void @f()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr noalias %p) {
  call void @see(ptr %p)
  store i32 1, ptr %p
  call void @f()
  ret i32 1
}
