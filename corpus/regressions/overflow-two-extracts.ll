; RUN: exits 1 widen check --llvm %s | grep -c '@f: failed (invalid-ir)'
; LLVM 22 expands the multiplication, and replaces only one of the two uses of its overflow bit.
target triple = "aarch64-unknown-linux-gnu"

define i1 @f(i128 noundef %x, i128 noundef %y) {
  %r = call {i128,i1} @llvm.umul.with.overflow(i128 %x, i128 %y)
  %a = extractvalue {i128,i1} %r, 1
  %b = extractvalue {i128,i1} %r, 1
  %o = xor i1 %a, %b
  ret i1 %o
}
