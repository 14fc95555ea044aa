; expect: refuted
; The value need not be the expected one.
define i32 @src(i32 %x) {
  %r = call i32 @llvm.expect.i32(i32 %x, i32 1)
  ret i32 %r
}
define i32 @tgt(i32 %x) {
  ret i32 1
}
