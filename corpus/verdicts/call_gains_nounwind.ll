; expect: not-proved
; The callee may unwind, and so may the function.
define void @src(ptr %callee) {
  call void %callee()
  ret void
}
define void @tgt(ptr %callee) {
  call void %callee() nounwind
  ret void
}
