; expect: not-refuted
; The comparison captures %p, so the source is undefined wherever the two sides differ.
define i1 @src(ptr captures(none) %p, ptr nonnull dereferenceable(1) %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}
define i1 @tgt(ptr captures(none) %p, ptr nonnull dereferenceable(1) %q) {
  ret i1 false
}
