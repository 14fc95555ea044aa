; expect: not-proved
; The new load through %q is undefined where %q is %p.
define void @src(ptr noalias %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  ret void
}
define void @tgt(ptr noalias %p, ptr dereferenceable(1) %q) {
  store i8 1, ptr %p
  %v = load i8, ptr %q
  ret void
}
