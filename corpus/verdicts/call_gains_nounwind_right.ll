; expect: proved
; The function is nounwind, so the call may not unwind anyway.
define void @src(ptr %callee) nounwind {
  call void %callee()
  ret void
}
define void @tgt(ptr %callee) nounwind {
  call void %callee() nounwind
  ret void
}
