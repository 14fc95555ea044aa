; expect: proved
; Two masks are their conjunction.
define ptr @src(ptr %p, i64 %m) {
  %a = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %a, i64 %m)
  ret ptr %r
}
define ptr @tgt(ptr %p, i64 %m) {
  %n = and i64 %m, -4
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 %n)
  ret ptr %r
}
