; RUN: exits 1 widen check --llvm --pass instcombine %s | grep -c '@f: refuted (memory)'
; LLVM 22 drops the store, though the byte may have been poison.
define void @f(ptr %p) {
  store i8 undef, ptr %p
  ret void
}
