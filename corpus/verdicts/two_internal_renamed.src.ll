; expect: not-refuted
; The name of a private global means nothing.
@a = private global i8 0
define void @F() {
  store i8 1, ptr @a
  ret void
}
