; expect: not-proved
; ABI attributes must be on both the declaration and the call (Parameter Attributes).
declare void @f(i8 signext)
define void @src(i8 %x) {
  call void @f(i8 signext %x)
  ret void
}
define void @tgt(i8 %x) {
  call void @f(i8  %x)
  ret void
}
