; expect: not-proved
; The size of a scalable type is not known, whether it is named or is a type of a target.

define ptr @src(ptr %p) {
  %q = getelementptr target("aarch64.svcount"), ptr %p, i64 1
  ret ptr %q
}
define ptr @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  ret ptr %q
}
