; expect: not-proved
; Outside address space 0, an object may lie at null.
define i8 @src() {
  %r = load i8, ptr addrspace(1) null
  ret i8 %r
}
define i8 @tgt() {
  unreachable
}
