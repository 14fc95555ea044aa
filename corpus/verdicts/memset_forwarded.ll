; expect: proved
; A byte inside a long range holds what it was filled with.
define i8 @src(ptr %p, i8 %v) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %v, i64 4096, i1 false)
  %q = getelementptr i8, ptr %p, i64 900
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt(ptr %p, i8 %v) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %v, i64 4096, i1 false)
  ret i8 %v
}
