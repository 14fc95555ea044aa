; expect: not-proved
; The source stores poison, and the target stores the pointer that it may not capture.
define void @src(ptr captures(none) %p, ptr %q) {
  %a = getelementptr i8, ptr %p, i64 poison
  store ptr %a, ptr %q
  ret void
}
define void @tgt(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q
  ret void
}
