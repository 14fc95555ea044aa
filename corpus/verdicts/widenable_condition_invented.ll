; expect: refuted
; It may be false.
define i1 @src() {
  ret i1 true
}
define i1 @tgt() {
  %r = call i1 @llvm.experimental.widenable.condition()
  ret i1 %r
}
