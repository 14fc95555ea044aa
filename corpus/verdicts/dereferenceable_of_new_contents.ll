; expect: not-proved
; The store through %r may have replaced the pointer, and the source promises nothing of the new one's bytes.
define void @src(ptr %p, ptr %r, ptr %x) {
  %old = load ptr, ptr %p, !dereferenceable !0
  store ptr %x, ptr %r
  %next = getelementptr i8, ptr %p, i64 8
  store i8 0, ptr %next
  %new = load ptr, ptr %p, !noundef !1
  ret void
}
define void @tgt(ptr %p, ptr %r, ptr %x) {
  %old = load ptr, ptr %p, !dereferenceable !0
  store ptr %x, ptr %r
  %plain = load ptr, ptr %p
  %new = load ptr, ptr %p, !dereferenceable !0
  %next = getelementptr i8, ptr %p, i64 8
  store i8 0, ptr %next
  ret void
}
!0 = !{i64 8}
!1 = !{}
