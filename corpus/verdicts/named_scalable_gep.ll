; expect: not-proved
; The size of a scalable type is not known, whether it is named or is a type of a target.
%T = type {<vscale x 1 x i32>, <vscale x 1 x i32>}
define ptr @src(ptr %p) {
  %q = getelementptr [1 x %T], ptr %p, i64 1
  ret ptr %q
}
define ptr @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  ret ptr %q
}
