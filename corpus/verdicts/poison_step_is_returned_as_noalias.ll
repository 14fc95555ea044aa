; expect: not-proved
; The target returns its argument where the source returns poison.
define noalias ptr @src(ptr %p) {
  %a = getelementptr i8, ptr %p, i64 poison
  ret ptr %a
}
define noalias ptr @tgt(ptr %p) {
  ret ptr %p
}
