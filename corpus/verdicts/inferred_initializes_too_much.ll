; expect: not-proved
; The body stores only four of the five bytes.
define i32 @src(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %r = add i32 %v, 1
  store i32 %r, ptr %q
  ret i32 %r
}
define i32 @tgt(ptr %p, ptr initializes((0, 5)) %q) {
  %v = load i32, ptr %p
  %r = add i32 %v, 1
  store i32 %r, ptr %q
  ret i32 %r
}
