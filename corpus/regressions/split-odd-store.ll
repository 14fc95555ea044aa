; RUN: exits 1 widen check --llvm %s | grep -c '@f: refuted (ub)'
; The two halves have 3 bytes each. LLVM 22 stores the upper one at byte 4, beyond the 6 bytes of the value.
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %p, half %h, i16 %b) {
  %a = bitcast half %h to i16
  %l = zext i16 %a to i48
  %z = zext i16 %b to i48
  %s = shl i48 %z, 24
  %o = or i48 %l, %s
  store i48 %o, ptr %p
  ret void
}
