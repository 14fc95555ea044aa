; RUN: exits 1 widen check --llvm --pass constraint-elimination %s | grep -c '@f: refuted (value)'
; The two offsets come to -2^63, which LLVM 22 negates. It then folds the comparison.

define i1 @f(i64 %x) {
  %once = sub nuw i64 %x, 4611686018427387904
  %twice = sub nuw i64 %once, 4611686018427387904
  %r = icmp uge i64 1, %twice
  ret i1 %r
}
