; expect: not-proved
; The target reads a dynamic alloca after llvm.stackrestore has freed it.
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
define i8 @src(i32 %n, i8 %x) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  store i8 %x, ptr %a
  %v = load i8, ptr %a
  call void @llvm.stackrestore.p0(ptr %s)
  ret i8 %v
}
define i8 @tgt(i32 %n, i8 %x) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i8, i32 %n
  store i8 %x, ptr %a
  call void @llvm.stackrestore.p0(ptr %s)
  %v = load i8, ptr %a
  ret i8 %v
}
