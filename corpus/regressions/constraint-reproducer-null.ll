; RUN: exits 1 widen check --llvm --pass constraint-elimination --arg=-constraint-elimination-dump-reproducers %s | grep -c '@f: failed (crash)'
; LLVM 22 crashes while it builds a reproducer for the second comparison with null.
define i1 @f(ptr %p, i8 %x, i8 %y) {
  %null = icmp eq ptr %p, null
  %same = icmp eq i8 %x, %y
  %both = select i1 %null, i1 %same, i1 false
  br i1 %both, label %yes, label %no
yes:
  %again = icmp eq ptr %p, null
  ret i1 %again
no:
  ret i1 false
}
