; RUN: exits 1 widen check --llvm --arg=-codegen-opt-level=2 %s | grep -c '@f: failed (invalid-ir)'
; LLVM 22 sinks the comparison into the block of the catchpad, below its use.
target triple = "x86_64-pc-windows-msvc"
declare void @g()
declare void @h(i1)
declare i32 @__CxxFrameHandler3(...)

define void @f(i32 %a) personality ptr @__CxxFrameHandler3 {
e:
  %c = icmp eq i32 %a, 0
  invoke void @g() to label %x unwind label %d
d:
  %s = catchswitch within none [label %p] unwind to caller
p:
  %t = catchpad within %s [i1 %c]
  catchret from %t to label %x
x:
  ret void
}
