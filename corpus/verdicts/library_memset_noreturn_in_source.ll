; expect: not-refuted
; The source is undefined if its noreturn callee returns, so neither return value can be seen.
declare ptr @memset(ptr, i32, i64) noreturn
define i8 @src(ptr %p) {
  %r = call ptr @memset(ptr %p, i32 0, i64 4)
  ret i8 0
}
define i8 @tgt(ptr %p) {
  %r = call ptr @memset(ptr %p, i32 0, i64 4)
  ret i8 1
}
