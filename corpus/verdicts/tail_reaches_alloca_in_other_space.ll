; expect: not-proved
; The call gains `tail`, although it is given an alloca, which is opaque because of its address space.
target datalayout = "A5-p5:32:32"
declare void @use(ptr addrspace(5))
define void @src() {
  %a = alloca i32, addrspace(5)
  call void @use(ptr addrspace(5) %a)
  ret void
}
define void @tgt() {
  %a = alloca i32, addrspace(5)
  tail call void @use(ptr addrspace(5) %a)
  ret void
}
