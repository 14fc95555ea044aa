; RUN: exits 1 widen check --llvm --pass slp-vectorizer %s | grep -c '@f: refuted (poison)'
; LLVM 22 reorders a chain of logical ands, so that %b is no longer guarded.
target triple = "x86_64-unknown-linux-gnu"

define i1 @f(i1 %a, i1 %b) {
  %never = and i1 %a, false
  %guarded = select i1 %never, i1 %b, i1 false
  %third = and i1 %a, %guarded
  %r = and i1 %third, %a
  ret i1 %r
}
