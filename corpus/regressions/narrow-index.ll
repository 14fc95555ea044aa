; RUN: widen check %s
; An 8-bit index wraps, so its addend is no offset. LLVM 22 gets this wrong.
target triple = "x86_64-unknown-linux-gnu"
@g = dso_local global [256 x i8] zeroinitializer
define i8 @f(ptr %p, i64 %i, i8 %x, i1 %c) {
  %k = add i8 %x, -100
  %at = getelementptr i8, ptr @g, i8 %k
  br i1 %c, label %read, label %skip
read:
  %v = load i8, ptr %at
  ret i8 %v
skip:
  ret i8 0
}
