; expect: not-proved
; The target calls a function that is declared noreturn, and the source returns.
declare ptr @memset(ptr, i32, i64) noreturn
define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt(ptr %p) {
  %r = call ptr @memset(ptr %p, i32 0, i64 4)
  ret void
}
