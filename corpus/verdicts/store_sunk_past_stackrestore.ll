; expect: not-proved
; The target writes a dynamic alloca after llvm.stackrestore has freed it.
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
define void @src(i32 %n, i8 %x) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  store i8 %x, ptr %a
  call void @llvm.stackrestore.p0(ptr %s)
  ret void
}
define void @tgt(i32 %n, i8 %x) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  call void @llvm.stackrestore.p0(ptr %s)
  store i8 %x, ptr %a
  ret void
}
