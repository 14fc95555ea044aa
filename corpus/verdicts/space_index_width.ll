; expect: proved
; An index is cut to the index width of its address space.
target datalayout = "p1:32:32:32:16"
define ptr addrspace(1) @src(ptr addrspace(1) %p, i64 %i) {
  %r = getelementptr i8, ptr addrspace(1) %p, i64 %i
  ret ptr addrspace(1) %r
}
define ptr addrspace(1) @tgt(ptr addrspace(1) %p, i64 %i) {
  %k = trunc i64 %i to i16
  %r = getelementptr i8, ptr addrspace(1) %p, i16 %k
  ret ptr addrspace(1) %r
}
