; expect: proved
; Each lane keeps its object in memory.
define ptr @src(ptr %p, <2 x ptr> %v) {
  %s = alloca <2 x ptr>
  store <2 x ptr> %v, ptr %s
  %q = getelementptr i8, ptr %s, i64 8
  %r = load ptr, ptr %q
  store i8 0, ptr %r
  ret ptr %p
}
define ptr @tgt(ptr %p, <2 x ptr> %v) {
  %r = extractelement <2 x ptr> %v, i32 1
  store i8 0, ptr %r
  ret ptr %p
}
