; expect: not-refuted
; In a nosync function a nofree callee cannot have another thread free *p.
declare void @f() nofree
define i8 @src(ptr %p) nosync {
  %a = load i8, ptr %p
  call void @f()
  ret i8 %a
}
define i8 @tgt(ptr %p) nosync {
  %a = load i8, ptr %p
  call void @f()
  %b = load i8, ptr %p
  ret i8 %a
}
