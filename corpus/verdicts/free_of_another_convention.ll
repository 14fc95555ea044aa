; expect: not-refuted
; The source is undefined because its call and the callee have different calling conventions.
declare void @free(ptr)
define i8 @src(ptr %p) {
  call fastcc void @free(ptr %p)
  ret i8 0
}
define i8 @tgt(ptr %p) {
  call fastcc void @free(ptr %p)
  ret i8 1
}
