; expect: not-proved
; The callee does not promise it.
define void @src() {
  call void @g()
  ret void
}
define void @tgt() nofree {
  call void @g()
  ret void
}
declare void @g()
