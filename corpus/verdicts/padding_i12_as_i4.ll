; expect: not-proved
; A load of i4 that was not stored as i4 is undefined (load).

define i4 @src(i12 noundef %x) {
  %s = lshr i12 %x, 8
  %r = trunc i12 %s to i4
  ret i4 %r
}
define i4 @tgt(i12 noundef %x) {
  %a = alloca i16
  store i12 %x, ptr %a
  %q = getelementptr i8, ptr %a, i64 1
  %r = load i4, ptr %q
  ret i4 %r
}
