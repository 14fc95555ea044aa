; RUN: exits 1 widen check --llvm --pass indvars %s | grep -c '@f: refuted (ub)'
; The increment is poison, and is not used if the loop ends. LLVM 22 makes the exit test branch on it.
target triple = "x86_64-unknown-linux-gnu"

define void @f(i1 %c, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ -1, %entry ], [ %next, %latch ]
  br i1 %c, label %latch, label %early
latch:
  %next = add nuw i8 %i, 1
  %again = icmp ule i8 %i, %n
  br i1 %again, label %loop, label %done
early:
  ret void
done:
  ret void
}
