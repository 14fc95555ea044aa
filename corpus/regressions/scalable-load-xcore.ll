; RUN: exits 1 widen check --llvm %s | grep -c '@f: failed (crash)'
; LLVM 22 asks for the fixed size of the vector, and aborts.
target triple = "xcore"

define void @f(ptr %p) {
  %unused = load <vscale x 2 x i8>, ptr %p, align 1
  ret void
}
