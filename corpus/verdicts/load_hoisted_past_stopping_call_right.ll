; expect: proved
; The call returns, so the source loads too.
declare void @f() memory(read) nounwind willreturn
define i32 @src(ptr %p) {
  call void @f()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load i32, ptr %p
  call void @f()
  ret i32 %v
}
