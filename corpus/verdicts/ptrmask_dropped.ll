; expect: refuted
; The low bits need not be clear.
define ptr @src(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)
  ret ptr %r
}
define ptr @tgt(ptr %p) {
  ret ptr %p
}
