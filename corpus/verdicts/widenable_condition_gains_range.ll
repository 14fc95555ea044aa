; expect: not-proved
; The range makes a true condition poison in the target, and the source never returns poison.
define i1 @src() {
  %v = call i1 @llvm.experimental.widenable.condition()
  ret i1 %v
}
define i1 @tgt() {
  %v = call range(i1 0, 1) i1 @llvm.experimental.widenable.condition()
  ret i1 %v
}
