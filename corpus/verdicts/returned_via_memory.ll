; expect: not-proved
; The source passes poison as returned, the target -128.
declare i8 @k(i8)
define void @src(i8 %x, ptr %p) {
  %a = add nsw i8 %x, 1
  store i8 %a, ptr %p
  %v = load i8, ptr %p
  %r = call i8 @k(i8 returned %v)
  ret void
}
define void @tgt(i8 %x, ptr %p) {
  %a = add  i8 %x, 1
  store i8 %a, ptr %p
  %v = load i8, ptr %p
  %r = call i8 @k(i8 returned %v)
  ret void
}
