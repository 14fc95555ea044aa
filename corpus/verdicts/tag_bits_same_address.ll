; expect: not-proved
; the addresses are assumed equal; only the metadata bits differ, so the load gives 2
target datalayout="p1:64:64:64:32"
define i8 @src(ptr addrspace(1) %p,ptr addrspace(1) %q)  {
  %a=ptrtoaddr ptr addrspace(1) %p to i32
  %b=ptrtoaddr ptr addrspace(1) %q to i32
  %same=icmp eq i32 %a,%b
  call void @llvm.assume(i1 %same)
  %u=ptrtoint ptr addrspace(1) %p to i64
  %v=ptrtoint ptr addrspace(1) %q to i64
  %c=icmp ne i64 %u,%v
  call void @llvm.assume(i1 %c)
  store i8 1,ptr addrspace(1) %p
  store i8 2,ptr addrspace(1) %q
  %r=load i8,ptr addrspace(1) %p
  ret i8 %r
}
define i8 @tgt(ptr addrspace(1) %p,ptr addrspace(1) %q)  {
  %a=ptrtoaddr ptr addrspace(1) %p to i32
  %b=ptrtoaddr ptr addrspace(1) %q to i32
  %same=icmp eq i32 %a,%b
  call void @llvm.assume(i1 %same)
  %u=ptrtoint ptr addrspace(1) %p to i64
  %v=ptrtoint ptr addrspace(1) %q to i64
  %c=icmp ne i64 %u,%v
  call void @llvm.assume(i1 %c)
  store i8 1,ptr addrspace(1) %p
  store i8 2,ptr addrspace(1) %q
  ret i8 1
}
