; expect: refuted
; A packed struct has no gap.
define i32 @src(ptr %p) {
  %a = load <{ i8, i32 }>, ptr %p
  %r = extractvalue <{ i8, i32 }> %a, 1
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %r = load i32, ptr %q, align 1
  ret i32 %r
}
