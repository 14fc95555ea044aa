; expect: not-proved
; With a length of 0, nothing is read.
define i64 @src(ptr %p, i64 %n) {
  %r = call i64 @strnlen(ptr %p, i64 %n)
  ret i64 %r
}
define i64 @tgt(ptr %p, i64 %n) {
  %r = call i64 @strnlen(ptr dereferenceable(1) %p, i64 %n)
  ret i64 %r
}
declare i64 @strnlen(ptr, i64)
