; RUN: exits 1 widen check --llvm %s | grep -c '@f: failed (crash)'
; LLVM 22 crashes as it splits the large offsets from a base that a callbr defines.
target triple = "aarch64-unknown-linux-gnu"

define void @f() {
e:
  %p = callbr ptr asm "", "=r,!i"() to label %a [label %b]
a:
  %g = getelementptr i8, ptr %p, i64 80000
  %h = getelementptr i8, ptr %p, i64 80004
  store i32 0, ptr %g
  store i32 1, ptr %h
  ret void
b:
  ret void
}
