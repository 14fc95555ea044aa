; expect: not-proved
; The caller's i12 load is undefined unless the value was stored as i12 (load).

define void @src(ptr %p) {
  store i12 257, ptr %p, align 1
  ret void
}
define void @tgt(ptr %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i4 1, ptr %q
  ret void
}
