; expect: not-refuted
; The source is undefined because a call that is marked noreturn returns.
define i8 @src() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p) noreturn
  ret i8 0
}
define i8 @tgt() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr %p) noreturn
  ret i8 1
}
