; RUN: exits 1 widen check --llvm %s | grep -c '@f: refuted (undef)'
; LLVM 22 makes the test x & (x - 1) == 0, and the two uses of %x may see different values.
target triple = "riscv64-unknown-linux-gnu"

define i1 @f() {
  %x = select i1 undef, i8 2, i8 0
  %count = call i8 @llvm.ctpop.i8(i8 %x)
  %r = icmp ult i8 %count, 2
  ret i1 %r
}
declare i8 @llvm.ctpop.i8(i8)
