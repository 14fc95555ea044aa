; expect: not-refuted
; A nofree function that frees is UB.
declare void @free(ptr)
define i32 @src(ptr noundef nonnull %p) nofree {
  call void @free(ptr %p)
  ret i32 0
}
define i32 @tgt(ptr noundef nonnull %p) nofree {
  call void @free(ptr %p)
  ret i32 1
}
