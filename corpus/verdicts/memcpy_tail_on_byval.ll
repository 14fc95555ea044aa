; expect: not-refuted
; The source is undefined because a tail call reads a byval argument of its caller.
define i8 @src(ptr byval(i32) %p, ptr %q) {
  tail call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false)
  ret i8 0
}
define i8 @tgt(ptr byval(i32) %p, ptr %q) {
  tail call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 false)
  ret i8 1
}
