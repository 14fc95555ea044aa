; expect: not-proved
; The call may free the bytes before the target loads them.
declare void @f() memory(inaccessiblemem: readwrite) nounwind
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
