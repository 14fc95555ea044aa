; expect: not-proved
; The caller reads *%p once longjmp has left the function, when noalias no longer holds.
declare void @longjmp(ptr, i32) noreturn nounwind
define void @src(ptr noalias %p, ptr %env) {
  store i32 1, ptr %p
  call void @longjmp(ptr %env, i32 1)
  unreachable
}
define void @tgt(ptr noalias %p, ptr %env) {
  call void @longjmp(ptr %env, i32 1)
  unreachable
}
