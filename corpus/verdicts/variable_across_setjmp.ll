; expect: not-proved
; On the second return the alloca holds 1, and the target still returns 0.
declare i32 @setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn
define i32 @src(ptr %b) {
  %a = alloca i32
  store i32 0, ptr %a
  %r = call i32 @setjmp(ptr %b) returns_twice
  %c = icmp eq i32 %r, 0
  br i1 %c, label %first, label %second
first:
  store i32 1, ptr %a
  call void @longjmp(ptr %b, i32 1)
  unreachable
second:
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt(ptr %b) {
  %r = call i32 @setjmp(ptr %b) returns_twice
  %c = icmp eq i32 %r, 0
  br i1 %c, label %first, label %second
first:
  call void @longjmp(ptr %b, i32 1)
  unreachable
second:
  ret i32 0
}
