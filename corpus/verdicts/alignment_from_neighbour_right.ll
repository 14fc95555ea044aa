; expect: proved
; The neighbour is aligned to 8 and 8 bytes away.
define i32 @src(ptr %p) {
  store i32 0, ptr %p, align 8
  %q = getelementptr i8, ptr %p, i64 8
  %v = load i32, ptr %q, align 4
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  store i32 0, ptr %p, align 8
  %q = getelementptr i8, ptr %p, i64 8
  %v = load i32, ptr %q, align 8
  ret i32 %v
}
