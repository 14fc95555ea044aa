; expect: not-proved
; The source passes poison as returned, the target -128.
declare i8 @k(i8)
define void @src(i8 %x, i1 %c) {
  e:
  %a = add nsw i8 %x, 1
  br label %h
  h:
  %v = phi i8 [%a, %e], [0, %h]
  %r = call i8 @k(i8 returned %v)
  br i1 %c, label %h, label %o
  o:
  ret void
}
define void @tgt(i8 %x, i1 %c) {
  e:
  %a = add  i8 %x, 1
  br label %h
  h:
  %v = phi i8 [%a, %e], [0, %h]
  %r = call i8 @k(i8 returned %v)
  br i1 %c, label %h, label %o
  o:
  ret void
}
