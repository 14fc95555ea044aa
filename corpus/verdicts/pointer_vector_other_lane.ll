; expect: refuted
; The other lane is another pointer.
define ptr @src(<2 x ptr> %v) {
  %s = alloca <2 x ptr>
  store <2 x ptr> %v, ptr %s
  %r = load ptr, ptr %s
  ret ptr %r
}
define ptr @tgt(<2 x ptr> %v) {
  %r = extractelement <2 x ptr> %v, i32 1
  ret ptr %r
}
