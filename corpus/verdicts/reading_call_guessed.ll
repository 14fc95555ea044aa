; expect: not-proved
; The callee's answer is not the source's to choose.
define i8 @src(ptr %p) {
  %r = call i8 @g(ptr %p)
  ret i8 %r
}
define i8 @tgt(ptr %p) {
  ret i8 0
}
declare i8 @g(ptr) nounwind willreturn memory(read)
