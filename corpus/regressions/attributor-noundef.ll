; RUN: exits 1 widen check --llvm --pass attributor-cgscc %s | grep -c 'where noundef is promised'
; The result is 1 or 2 unless %c is poison. LLVM 22's Attributor overlooks that, and makes it noundef.
define i8 @f(i1 %c) {
  %r = select i1 %c, i8 2, i8 1
  ret i8 %r
}
