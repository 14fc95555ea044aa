; expect: not-proved
; The checked form stops the program, since the object is too small.
define void @src(ptr %p) {
  %r = call ptr @__memset_chk(ptr %p, i32 0, i64 8, i64 4)
  ret void
}
define void @tgt(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  ret void
}
declare ptr @__memset_chk(ptr, i32, i64, i64)
