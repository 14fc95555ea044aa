; expect: proved
; %p is noalias and not captured, so @f cannot modify *p without UB; the two loads are equal.
declare void @f()
define i8 @src(ptr noalias %p) {
  %a = load i8, ptr %p
  call void @f()
  %b = load i8, ptr %p
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt(ptr noalias %p) {
  call void @f()
  ret i8 0
}
