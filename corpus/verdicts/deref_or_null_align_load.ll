; expect: not-proved
; As above on a load.
!0 = !{i64 8}
define void @src(ptr %p) {
  %r = load ptr, ptr %p, !dereferenceable_or_null !0
  ret void
}
define void @tgt(ptr %p) {
  %r = load ptr, ptr %p, !dereferenceable_or_null !0, !align !0
  ret void
}
