; expect: not-proved
; memchr may find the second byte.
define ptr @src(ptr %p, i32 %c) {
  %r = call ptr @memchr(ptr %p, i32 %c, i64 2)
  ret ptr %r
}
define ptr @tgt(ptr %p, i32 %c) {
  %b = load i8, ptr %p
  %t = trunc i32 %c to i8
  %e = icmp eq i8 %b, %t
  %r = select i1 %e, ptr %p, ptr null
  ret ptr %r
}
declare ptr @memchr(ptr, i32, i64)
