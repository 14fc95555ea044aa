; expect: not-refuted
; Freeing a nofree argument is UB.
declare void @free(ptr)
define i32 @src(ptr nofree noundef nonnull %p) {
  call void @free(ptr %p)
  ret i32 0
}
define i32 @tgt(ptr nofree noundef nonnull %p) {
  call void @free(ptr %p)
  ret i32 1
}
