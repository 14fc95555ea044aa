; expect: not-proved
; An overflow is UB.
define i8 @src(i8 %x, i8 %y) {
entry:
  ret i8 0
}
define i8 @tgt(i8 %x, i8 %y) {
entry:
  %r = call i8 @llvm.smul.fix.i8(i8 127, i8 127, i32 0)
  ret i8 0
}
