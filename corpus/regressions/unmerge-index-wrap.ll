; RUN: exits 1 widen check --llvm %s | grep -c '@f: refuted (value)'
; LLVM 22 computes the second address from the first, and the difference of the indices wraps at 8 bits.
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(ptr %q, ptr %t) {
  %p = load ptr, ptr %q
  %a = getelementptr i8, ptr %p, i8 -100
  indirectbr ptr %t, [label %x, label %y]
x:
  %b = getelementptr i8, ptr %p, i8 100
  ret ptr %b
y:
  ret ptr %a
}
