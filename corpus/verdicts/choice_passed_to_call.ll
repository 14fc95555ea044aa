; expect: not-proved
; If @b returns its argument, the source is defined and returns false for either frozen value, but the target returns true.
declare i1 @b(i1)
define i1 @src() {
  %f = freeze i1 poison
  %r = call i1 @b(i1 %f)
  %c = icmp eq i1 %r, %f
  call void @llvm.assume(i1 %c)
  ret i1 false
}
define i1 @tgt() {
  %r = call i1 @b(i1 false)
  ret i1 true
}
