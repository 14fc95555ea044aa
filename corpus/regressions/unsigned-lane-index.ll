; RUN: widen check %s
; A lane index is unsigned, however narrow. LLVM 22 gets this wrong.
target triple = "armv7-unknown-linux-gnueabihf"
define void @f(<2 x i32> %v, ptr %p) "target-features"="+neon" {
  %e = extractelement <2 x i32> %v, i1 true
  %o = or i32 %e, 1
  store i32 %o, ptr %p
  ret void
}
