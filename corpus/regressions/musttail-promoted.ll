; RUN: exits 1 widen check --llvm --pass typepromotion %s | grep -c '@f: failed (invalid-ir)'
; LLVM 22 extends the result of the call, which is then no longer followed by its return.
target triple = "aarch64-unknown-linux-gnu"
declare zeroext i8 @g(i8, ptr)

define zeroext i8 @f(i8 zeroext %a, ptr %p) {
  %x = xor i8 %a, 3
  %y = or i8 %x, 4
  %c = icmp ult i8 %y, 200
  %r = musttail call zeroext i8 @g(i8 %y, ptr %p)
  ret i8 %r
}
