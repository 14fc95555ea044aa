; expect: not-proved
; setjmp returns again after the store, which noalias does not forbid.
declare i32 @setjmp(ptr) returns_twice
declare void @g()
define i32 @src(ptr noalias %p, ptr %buf) {
  %a = load i32, ptr %p
  %j = call i32 @setjmp(ptr %buf)
  %b = load i32, ptr %p
  store i32 7, ptr %p
  call void @g()
  ret i32 %b
}
define i32 @tgt(ptr noalias %p, ptr %buf) {
  %a = load i32, ptr %p
  %j = call i32 @setjmp(ptr %buf)
  store i32 7, ptr %p
  call void @g()
  ret i32 %a
}
