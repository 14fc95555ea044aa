; expect: proved
; Each attribute that the target gains is true of its body.
define i32 @src(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  %r = add i32 %v, 1
  store i32 %r, ptr %q
  ret i32 %r
}
define i32 @tgt(ptr readonly captures(none) %p, ptr writeonly captures(none) initializes((0, 4)) %q) mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) {
  %v = load i32, ptr %p
  %r = add i32 %v, 1
  store i32 %r, ptr %q
  ret i32 %r
}
