; expect: not-proved
; Without align, the copy is placed at the alignment of its type.
declare void @g(ptr)
define void @src(ptr %p) {
  call void @g(ptr byval(i64) align 1 %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @g(ptr byval(i64) %p)
  ret void
}
