; expect: not-proved
; The second store overlaps the last byte of the first.
define i32 @src(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 3
  store i8 0, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 3
  store i8 0, ptr %q
  ret i32 %x
}
