; expect: not-proved
; ptrmask returns its argument, which breaks captures(none).

define void @src(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr  %p, i64 -1)
  ret void
}
define void @tgt(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr captures(none) %p, i64 -1)
  ret void
}
