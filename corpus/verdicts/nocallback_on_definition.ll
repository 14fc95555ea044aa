; expect: not-proved
; nocallback has no effect on a function of this module, so the callback may recurse.
define void @src(ptr %k) {
  call void @g(ptr %k)
  ret void
}
define void @tgt(ptr %k) norecurse {
  call void @g(ptr %k)
  ret void
}
define void @g(ptr %k) nocallback {
  call void %k()
  ret void
}
