; expect: proved
; A derived pointer moves with its base.
define ptr addrspace(1) @src(ptr addrspace(1) %b) gc "statepoint-example" {
  %d = getelementptr i8, ptr addrspace(1) %b, i64 4
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %b, ptr addrspace(1) %d)]
  %n = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 1)
  ret ptr addrspace(1) %n
}
define ptr addrspace(1) @tgt(ptr addrspace(1) %b) gc "statepoint-example" {
  %d = getelementptr i8, ptr addrspace(1) %b, i64 4
  %t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @g, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) %b, ptr addrspace(1) %d)]
  %n = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %t, i32 0, i32 0)
  %r = getelementptr i8, ptr addrspace(1) %n, i64 4
  ret ptr addrspace(1) %r
}
declare void @g()
