; expect: not-proved
; For c = false the source never makes the call whose memory(none) is false.
declare i32 @f() speculatable memory(read) nounwind willreturn
define i32 @src(i1 noundef %c) {
  e:
  br i1 %c, label %t, label %o
  t:
  %r = call i32 @f() memory(none)
  ret i32 %r
  o:
  ret i32 0
}
define i32 @tgt(i1 noundef %c) {
  e:
  %r = call i32 @f() memory(none)
  br i1 %c, label %t, label %o
  t:
  ret i32 %r
  o:
  ret i32 0
}
