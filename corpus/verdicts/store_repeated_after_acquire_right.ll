; expect: proved
; A store may be repeated where no other thread can have acted.
declare void @f() memory(none)
define void @src(ptr noalias %p) {
  store i32 1, ptr %p
  call void @f()
  ret void
}
define void @tgt(ptr noalias %p) {
  store i32 1, ptr %p
  call void @f()
  store i32 1, ptr %p
  ret void
}
