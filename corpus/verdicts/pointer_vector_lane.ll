; expect: proved
; Each lane of a getelementptr has its own index.
define ptr @src(ptr %p, <2 x i64> %i) {
  %v = getelementptr inbounds i32, ptr %p, <2 x i64> %i
  %r = extractelement <2 x ptr> %v, i32 1
  ret ptr %r
}
define ptr @tgt(ptr %p, <2 x i64> %i) {
  %k = extractelement <2 x i64> %i, i32 1
  %r = getelementptr inbounds i32, ptr %p, i64 %k
  ret ptr %r
}
