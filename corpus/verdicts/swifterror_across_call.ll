; expect: not-refuted
; A swifterror argument aliases no other memory, so a call that is not given it cannot change it.
declare void @h()
define ptr @src(ptr swifterror %e) {
  store ptr null, ptr %e
  call void @h()
  %r = load ptr, ptr %e
  ret ptr %r
}
define ptr @tgt(ptr swifterror %e) {
  store ptr null, ptr %e
  call void @h()
  ret ptr null
}
