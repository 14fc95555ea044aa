; expect: not-proved
; The callee need not return 5.
declare i32 @g(i32)
define void @src() {
  %r = call i32 @g(i32 returned poison)
  ret void
}
define void @tgt() {
  %r = call i32 @g(i32 returned 5)
  ret void
}
