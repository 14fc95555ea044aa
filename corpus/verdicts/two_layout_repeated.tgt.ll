target datalayout = "e-p1:16:16-p1:64:64-p1:16:16"
define i64 @f(i64 %x) {
  %p = inttoptr i64 %x to ptr addrspace(1)
  %r = ptrtoint ptr addrspace(1) %p to i64
  ret i64 %r
}
