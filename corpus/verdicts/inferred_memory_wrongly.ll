; expect: not-proved
; The body writes to its argument.
define i32 @src(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %r = add i32 %v, 1
  store i32 %r, ptr %q
  ret i32 %r
}
define i32 @tgt(ptr %p, ptr %q) memory(read) {
  %v = load i32, ptr %p
  %r = add i32 %v, 1
  store i32 %r, ptr %q
  ret i32 %r
}
