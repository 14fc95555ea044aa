; expect: not-proved
; The call may never return.
define void @src(ptr %p) {
  %r = call i8 @g(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  ret void
}
declare i8 @g(ptr) nounwind memory(read)
