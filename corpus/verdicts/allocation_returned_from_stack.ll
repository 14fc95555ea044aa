; expect: not-proved
; An alloca does not outlive the call.
define ptr @src() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}
define ptr @tgt() {
  %p = alloca i8
  ret ptr %p
}
declare ptr @malloc(i64)
declare void @free(ptr)
