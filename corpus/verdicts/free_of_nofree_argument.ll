; expect: not-refuted
; The source is undefined because it frees a pointer that the call marks nofree.
declare void @free(ptr)
define i8 @src(ptr nonnull noundef %p) {
  call void @free(ptr nofree %p)
  ret i8 0
}
define i8 @tgt(ptr nonnull noundef %p) {
  call void @free(ptr nofree %p)
  ret i8 1
}
