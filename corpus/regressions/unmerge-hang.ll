; RUN: exits 1 widen check --llvm --hang 1 %s | grep -c '@f: failed (hang)'
; LLVM 22 computes the second address from the first, then sinks it from the alloca again, and so on for ever.
target triple = "aarch64-unknown-linux-gnu"
declare void @use(ptr)

define void @f(i8 %x) {
  %object = alloca [16 x i8], align 1
  %first = getelementptr i8, ptr %object, i64 1
  indirectbr ptr %object, [ label %one, label %two ]
one:
  %second = getelementptr i8, ptr %object, i64 -1
  store i8 %x, ptr %second, align 1
  ret void
two:
  call void @use(ptr %first)
  ret void
}
