; expect: not-refuted
; Deallocating null does nothing, and LLVM knows the function by name.
target triple = "x86_64-unknown-linux-gnu"
declare void @_ZdlPv(ptr)
define void @src() {
  call void @_ZdlPv(ptr null)
  ret void
}
define void @tgt() {
  ret void
}
