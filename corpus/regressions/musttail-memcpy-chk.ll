; RUN: exits 1 widen check --llvm %s | grep -c '@f: failed (invalid-ir)'
; LLVM 22 replaces the call by a musttail llvm.memcpy, which has no result to return.
target triple = "x86_64-unknown-linux-gnu"
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)

define ptr @f(ptr %a, ptr %b, i64 %n, i64 %m) {
  %r = musttail call ptr @__memcpy_chk(ptr %a, ptr %b, i64 %n, i64 -1)
  ret ptr %r
}
