; expect: not-proved
; The source returns a live heap block, which is dereferenceable, and the target returns null.
define dereferenceable(8) ptr @src() {
  %p = call ptr @malloc(i64 8)
  ret ptr %p
}
define dereferenceable(8) ptr @tgt() {
  ret ptr null
}
declare ptr @malloc(i64)
