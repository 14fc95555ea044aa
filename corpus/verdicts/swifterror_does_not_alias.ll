; expect: not-refuted
; A swifterror argument aliases no other memory that the function can see, so the store to %q cannot change it.
define ptr @src(ptr swifterror %e, ptr %q, ptr %v) {
  store ptr null, ptr %e
  store ptr %v, ptr %q
  %r = load ptr, ptr %e
  ret ptr %r
}
define ptr @tgt(ptr swifterror %e, ptr %q, ptr %v) {
  store ptr null, ptr %e
  store ptr %v, ptr %q
  ret ptr null
}
