; RUN: exits 1 widen check --llvm --arg=-codegen-opt-level=2 --arg=-mcpu=cortex-a57 %s | grep -c '@f: refuted (value)'
; LLVM 22 makes the select a branch, and sinks the load into it, past the store.
target triple = "aarch64-unknown-linux-gnu"

define <16 x i32> @f(ptr dereferenceable(64) align 64 %p, i32 %k, <16 x i32> %b) {
  %v = load <16 x i32>, ptr %p
  store i8 0, ptr %p
  %c = icmp eq i32 %k, 0
  %s = select i1 %c, <16 x i32> %v, <16 x i32> %b
  ret <16 x i32> %s
}
