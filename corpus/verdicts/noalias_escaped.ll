; expect: not-proved
; The callee may hand back a pointer that is based on %p.
define i32 @src(ptr noalias %p) {
  %q = call ptr @g(ptr %p)
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt(ptr noalias %p) {
  %q = call ptr @g(ptr %p)
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret i32 1
}
declare ptr @g(ptr)
