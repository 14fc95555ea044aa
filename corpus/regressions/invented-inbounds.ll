; RUN: widen check %s
; A step without inbounds may start outside its object. LLVM 22 gets this wrong.
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "thumbv7m-none-unknown-eabi"
define i8 @f(ptr %p, i32 %i, i32 %j, i1 %c) {
  %row = getelementptr i32, ptr %p, i32 %i
  %at = getelementptr i8, ptr %row, i32 %j
  br i1 %c, label %read, label %skip
read:
  %v = load i8, ptr %at
  ret i8 %v
skip:
  ret i8 0
}
