; RUN: exits 1 widen check --llvm --pass slp-vectorizer %s | grep -c 'refuted (poison)'
; Lane 1 of the constant is false. LLVM 22 gathers poison in its place.
target triple = "aarch64--linux-gnu"

define i1 @f(<2 x i1> %v) {
  %a = extractelement <2 x i1> %v, i32 0
  %b = extractelement <2 x i1> %v, i32 0
  %c = extractelement <2 x i1> %v, i32 0
  %d = extractelement <2 x i1> <i1 poison, i1 false>, i32 1
  %left = add i1 %a, %c
  %right = add i1 %b, %d
  %sum = add i1 %left, %right
  ret i1 %sum
}
