; expect: proved
; All bytes of the load are known to be there.
define i32 @src(ptr dereferenceable(8) %p, i1 noundef %c) {
  %q = getelementptr i8, ptr %p, i64 4
  br i1 %c, label %yes, label %no
yes:
  %v = load i32, ptr %q, align 1
  ret i32 %v
no:
  ret i32 0
}
define i32 @tgt(ptr dereferenceable(8) %p, i1 noundef %c) {
  %q = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %q, align 1
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
