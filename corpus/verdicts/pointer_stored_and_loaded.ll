; expect: proved
; A pointer comes back from memory as it went in.
define ptr @src(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  %r = load ptr, ptr %p
  ret ptr %r
}
define ptr @tgt(ptr %p, ptr %q) {
  store ptr %q, ptr %p
  ret ptr %q
}
