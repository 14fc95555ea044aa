; expect: not-proved
; The target allocates after llvm.stacksave, so llvm.stackrestore frees the buffer before @use gets it.
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare void @use(ptr)
define void @src(i32 %n) {
  %a = alloca i8, i32 %n
  %s = call ptr @llvm.stacksave.p0()
  call void @llvm.stackrestore.p0(ptr %s)
  call void @use(ptr %a)
  ret void
}
define void @tgt(i32 %n) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  call void @llvm.stackrestore.p0(ptr %s)
  call void @use(ptr %a)
  ret void
}
