; expect: not-proved
; The caller turns builtins off, so the target may not drop its call of free.
define void @src() "no-builtins" {
  call void @free(ptr null)
  ret void
}
define void @tgt() "no-builtins" {
  ret void
}
declare void @free(ptr)
