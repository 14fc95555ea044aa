; RUN: exits 1 widen check --llvm %s | grep -c '@f: refuted (ub)'
; The lanes of the vector are 3 bytes apart. LLVM 22 indexes over i24 instead, whose stride is 4.
target triple = "x86_64-unknown-linux-gnu"

define <2 x i8> @f(ptr %p, <2 x i1> %m, <2 x i64> %i) {
  %g = getelementptr <4 x i24>, ptr %p, i64 0, <2 x i64> %i
  %r = call <2 x i8> @llvm.masked.gather(<2 x ptr> align 1 %g, <2 x i1> %m, <2 x i8> zeroinitializer)
  ret <2 x i8> %r
}
