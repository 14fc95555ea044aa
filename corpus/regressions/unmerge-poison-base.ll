; RUN: exits 1 widen check --llvm %s | grep -c '@f: refuted (poison)'
; LLVM 22 computes the second address from the first, which may be poison where the second is not.
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(ptr %q, ptr %t) {
  %p = load ptr, ptr %q
  %a = getelementptr inbounds i8, ptr %p, i64 40
  indirectbr ptr %t, [label %x, label %y]
x:
  %b = getelementptr i8, ptr %p, i64 16
  ret ptr %b
y:
  ret ptr %a
}
