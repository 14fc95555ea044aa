; RUN: exits 1 widen check --llvm --pass correlated-propagation %s | grep -c '@f: refuted'
; LLVM 22 takes %x to be -1 and makes a `sub nuw nsw`, but leaves the undef in it.
define { i8, i1 } @f(i1 %c, i8 %y) {
  %x = select i1 %c, i8 undef, i8 -1
  %r = call { i8, i1 } @llvm.usub.with.overflow.i8(i8 %x, i8 %y)
  ret { i8, i1 } %r
}
declare { i8, i1 } @llvm.usub.with.overflow.i8(i8, i8)
