; expect: not-proved
; The call may unwind, and the caller then sees the first store.
declare void @f() willreturn
define void @src(ptr noalias %p) {
  store i32 1, ptr %p
  call void @f()
  store i32 2, ptr %p
  ret void
}
define void @tgt(ptr noalias %p) {
  call void @f()
  store i32 2, ptr %p
  ret void
}
