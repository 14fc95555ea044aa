; RUN: exits 1 widen check --llvm --pass slp-vectorizer %s | grep -c '@f: refuted (memory)'
; The second lane is only copied. LLVM 22 adds -0.0 to it, which may change the bits of a NaN.
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p, double %x) {
  %q = getelementptr double, ptr %p, i64 1
  %first = load double, ptr %p
  %second = load double, ptr %q
  %sum = fadd double %x, %first
  store double %sum, ptr %p
  store double %second, ptr %q
  ret void
}
