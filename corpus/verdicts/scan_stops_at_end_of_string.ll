; expect: not-proved
; strncmp need not read the second byte.
define i32 @src(ptr %p, ptr %q) {
  %r = call i32 @strncmp(ptr %p, ptr %q, i64 2)
  ret i32 0
}
define i32 @tgt(ptr %p, ptr %q) {
  %v = load i16, ptr %p, align 1
  ret i32 0
}
declare i32 @strncmp(ptr, ptr, i64)
