; RUN: exits 1 widen check --llvm --pass correlated-propagation %s | grep -c '@f: refuted (poison)'
; LLVM 22 takes the undef for -1, and makes the remainder a sub nuw, which is poison for any other value.
declare void @use(i4)

define void @f(i1 %c) {
  %x = select i1 %c, i4 undef, i4 -1
  %r = urem i4 %x, -1
  call void @use(i4 %r)
  ret void
}
