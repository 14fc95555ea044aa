; expect: not-proved
; The caller sees the first store if the call unwinds.
define void @src(ptr noalias %p) {
  store i8 1, ptr %p
  call void @g()
  store i8 2, ptr %p
  ret void
}
define void @tgt(ptr noalias %p) {
  call void @g()
  store i8 2, ptr %p
  ret void
}
declare void @g()
