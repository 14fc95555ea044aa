; expect: proved
; The call frees nothing.
declare void @f() memory(inaccessiblemem: readwrite) nounwind nofree nosync
define i32 @src(ptr %p) {
  %v = load i32, ptr %p
  call void @f()
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  call void @f()
  %v = load i32, ptr %p
  ret i32 %v
}
