; RUN: exits 1 widen check --llvm --pass instcombine --budget 1 %s | grep -c 'bytes at .*, poison at + '
; A copy keeps a poison byte to itself. InstCombine loads all four as one integer, and so makes them all poison.
; Running shows this without the solver.
define void @f(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)
  ret void
}
