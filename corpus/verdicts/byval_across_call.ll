; expect: proved
; A byval argument is a hidden copy whose address has not escaped, so @f cannot write it.
declare void @f()
define i32 @src(ptr byval(i32) align 4 %p) {
  call void @f()
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr byval(i32) align 4 %p) {
  %v = load i32, ptr %p
  call void @f()
  ret i32 %v
}
