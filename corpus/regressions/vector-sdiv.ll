; RUN: widen check --stress %s
; Another lane may overflow when divided by -1. LLVM 22 gets this wrong.
target triple = "armv7-unknown-linux-gnueabihf"
define void @f(<4 x i16> %v, ptr %p) {
  %e = extractelement <4 x i16> %v, i32 2
  %d = sdiv i16 %e, -1
  store i16 %d, ptr %p
  ret void
}
