; RUN: exits 1 widen check --llvm --pass indvars %s | grep -c 'refuted (termination)'
; The inner loop never ends, and need not make progress. LLVM 22 takes the outer loop's only exit at once.
define void @f(i8 %n) {
entry:
  br label %outer
outer:
  %i = phi i8 [ %n, %entry ], [ %next, %latch ]
  %next = add i8 %i, -1
  %done = icmp slt i8 %next, 0
  br i1 %done, label %exit, label %inner
inner:
  br i1 false, label %latch, label %inner
latch:
  br label %outer
exit:
  ret void
}
