; expect: proved
; The load is known to be safe wherever it is.
declare void @llvm.experimental.guard(i1, ...)
define i32 @src(i1 %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt(i1 %c) {
  %v = load i32, ptr @g
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret i32 %v
}
@g = external constant i32, align 4
