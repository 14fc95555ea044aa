; expect: not-proved
; Nothing says that a function can be read.
declare void @g()
define void @src() {
  ret void
}
define void @tgt() {
  %v = load i8, ptr @g
  ret void
}
