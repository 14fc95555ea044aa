; expect: not-proved
; Two address spaces may show the same bytes.
define i8 @src(ptr addrspace(1) %p, ptr %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr %q
  %r = load i8, ptr addrspace(1) %p
  ret i8 %r
}
define i8 @tgt(ptr addrspace(1) %p, ptr %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr %q
  ret i8 1
}
