; expect: not-proved
; The neighbour is aligned to 8 and only 4 bytes away.
define i32 @src(ptr %p) {
  store i32 0, ptr %p, align 8
  %q = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %q, align 4
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  store i32 0, ptr %p, align 8
  %q = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %q, align 8
  ret i32 %v
}
