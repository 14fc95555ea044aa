; expect: not-proved
; A load of i12 that was not stored as i12 is undefined (load).

define i12 @src() {
  ret i12 257
}
define i12 @tgt() {
  %a = alloca i16
  store i8 1, ptr %a
  %q = getelementptr i8, ptr %a, i64 1
  store i4 1, ptr %q
  %r = load i12, ptr %a
  ret i12 %r
}
