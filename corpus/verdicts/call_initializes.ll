; expect: not-refuted
; The callee overwrites *p before it reads.
declare void @k(ptr initializes((0, 1))) nounwind
define void @src(ptr noalias %p) {
  store i8 1, ptr %p
  call void @k(ptr %p)
  ret void
}
define void @tgt(ptr noalias %p) {
  call void @k(ptr %p)
  ret void
}
