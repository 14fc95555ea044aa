; expect: proved
; The C library's memset stores the low byte, and returns its pointer.
define ptr @src(ptr %p, i32 %v) {
  %r = call ptr @memset(ptr %p, i32 %v, i64 3)
  ret ptr %r
}
define ptr @tgt(ptr %p, i32 %v) {
  %b = trunc i32 %v to i8
  call void @llvm.memset.p0.i64(ptr %p, i8 %b, i64 3, i1 false)
  ret ptr %p
}
declare ptr @memset(ptr, i32, i64)
