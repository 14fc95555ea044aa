; expect: not-refuted
; The alloca has not escaped when the caller's pointer is read through, so the first store is dead.
declare void @use(ptr)
define i32 @src(ptr %in) {
  %a = alloca i32
  store i32 55, ptr %a
  %p = load ptr, ptr %in
  %v = load i32, ptr %p
  store i32 99, ptr %a
  call void @use(ptr %a)
  ret i32 %v
}
define i32 @tgt(ptr %in) {
  %a = alloca i32
  %p = load ptr, ptr %in
  %v = load i32, ptr %p
  store i32 99, ptr %a
  call void @use(ptr %a)
  ret i32 %v
}
