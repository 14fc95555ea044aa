; expect: proved
; A store is forwarded in any address space.
target datalayout = "p3:32:32-ni:7"
define i32 @src(ptr addrspace(3) %p, i16 %v) {
  %w = zext i16 %v to i32
  store i32 %w, ptr addrspace(3) %p
  %r = load i16, ptr addrspace(3) %p
  %z = zext i16 %r to i32
  ret i32 %z
}
define i32 @tgt(ptr addrspace(3) %p, i16 %v) {
  %w = zext i16 %v to i32
  store i32 %w, ptr addrspace(3) %p
  ret i32 %w
}
