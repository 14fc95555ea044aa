; expect: not-proved
; The load says that its result is null or dereferenceable, which is no longer so once the call has freed it.
declare void @free(ptr)
define void @src(ptr %p, i64 %k) {
  %a = alloca [4 x ptr]
  %slot = getelementptr ptr, ptr %a, i64 %k
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot, !dereferenceable_or_null !0
  call void @free(ptr %p)
  ret void
}
define void @tgt(ptr %p, i64 %k) {
  %a = alloca [4 x ptr]
  %slot = getelementptr ptr, ptr %a, i64 %k
  store ptr %p, ptr %slot
  call void @free(ptr %p)
  %q = load ptr, ptr %slot, !dereferenceable_or_null !0
  ret void
}
!0 = !{i64 8}
