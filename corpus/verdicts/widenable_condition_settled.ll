; expect: proved
; It may be true each time.
define i1 @src() {
  %r = call i1 @llvm.experimental.widenable.condition()
  ret i1 %r
}
define i1 @tgt() {
  ret i1 true
}
