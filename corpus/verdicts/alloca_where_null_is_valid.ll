; expect: not-refuted
; LLVM takes an alloca to be unequal to null, even where null is valid.
declare void @use(ptr)
define void @src() null_pointer_is_valid {
  %slot = alloca i8
  call void @use(ptr %slot)
  ret void
}
define void @tgt() null_pointer_is_valid {
  %slot = alloca i8
  call void @use(ptr nonnull %slot)
  ret void
}
