; expect: not-proved
; A nobuiltin call of free is an ordinary call, so the target may not drop it.
define void @src() {
  call void @free(ptr null) nobuiltin
  ret void
}
define void @tgt() {
  ret void
}
declare void @free(ptr)
