; expect: not-refuted
; LLVM takes a pointer that is masked to 0 for null.
define ptr @src(ptr %p) {
  %r = call ptr @llvm.ptrmask(ptr %p, i64 0)
  ret ptr %r
}
define ptr @tgt(ptr %p) {
  ret ptr null
}
