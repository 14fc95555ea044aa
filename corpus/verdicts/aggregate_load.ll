; expect: proved
; A field lies at the offset that the layout gives it.
define i32 @src(ptr %p) {
  %a = load { i8, i32 }, ptr %p
  %r = extractvalue { i8, i32 } %a, 1
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %r = load i32, ptr %q
  ret i32 %r
}
