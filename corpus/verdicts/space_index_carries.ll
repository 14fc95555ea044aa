; expect: refuted
; A narrow index does not carry into the bits above it.
target datalayout = "p1:32:32:32:16"
define i32 @src(ptr addrspace(1) %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i16 1
  %r = ptrtoint ptr addrspace(1) %q to i32
  ret i32 %r
}
define i32 @tgt(ptr addrspace(1) %p) {
  %a = ptrtoint ptr addrspace(1) %p to i32
  %r = add i32 %a, 1
  ret i32 %r
}
