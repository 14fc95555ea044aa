; expect: not-proved
; @k may store its argument: harmless for poison, but it breaks captures(none) for %p.
declare void @k(ptr)
define void @src(ptr %p) {
  call void @k(ptr captures(none) poison)
  ret void
}
define void @tgt(ptr %p) {
  call void @k(ptr captures(none) %p)
  ret void
}
