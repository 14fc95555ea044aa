; expect: not-proved
; The loop may spin.
define void @src(i1 %c) {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret void
}
define void @tgt(i1 %c) willreturn {
  br label %l
l:
  br i1 %c, label %l, label %e
e:
  ret void
}
