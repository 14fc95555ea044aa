; expect: not-proved
; A tail call must not touch an alloca of its caller.
define i8 @src(ptr %q) {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %q, i64 1, i1 false)
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt(ptr %q) {
  %a = alloca i8
  tail call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %q, i64 1, i1 false)
  %r = load i8, ptr %a
  ret i8 %r
}
