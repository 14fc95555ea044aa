; RUN: exits 1 widen check --llvm --pass indvars --arg=-scev-addops-inline-threshold=0 %s | grep -c '@f: failed (crash)'
; LLVM 22 crashes with this option.
target triple = "x86_64-unknown-linux-gnu"

define void @f(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i8 %i, 2
  %again = icmp sle i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
