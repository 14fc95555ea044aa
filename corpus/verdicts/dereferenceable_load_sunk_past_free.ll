; expect: not-proved
; The load says that its result is dereferenceable, which is no longer so once the call has freed it.
declare void @free(ptr)
define i1 @src(ptr %p, i64 %k) {
  %a = alloca [4 x ptr]
  %slot = getelementptr ptr, ptr %a, i64 %k
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot, !dereferenceable !0
  call void @free(ptr %p)
  %r = icmp eq ptr %q, null
  ret i1 %r
}
define i1 @tgt(ptr %p, i64 %k) {
  %a = alloca [4 x ptr]
  %slot = getelementptr ptr, ptr %a, i64 %k
  store ptr %p, ptr %slot
  call void @free(ptr %p)
  %q = load ptr, ptr %slot, !dereferenceable !0
  %r = icmp eq ptr %q, null
  ret i1 %r
}
!0 = !{i64 8}
