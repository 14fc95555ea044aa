; expect: proved
; If @f frees p, the source is UB; otherwise the target's extra load is harmless.
declare void @f()
define void @src(ptr %p) {
  %v = load i8, ptr %p
  call void @f() nofree nosync
  ret void
}
define void @tgt(ptr %p) {
  call void @f()
  %v = load i8, ptr %p
  ret void
}
