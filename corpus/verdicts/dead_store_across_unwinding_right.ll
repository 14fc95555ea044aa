; expect: proved
; Nothing can see the first store.
declare void @f() nounwind willreturn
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
