; RUN: widen check %s
; An address that crossed an inttoptr may be in another object. LLVM 22 gets this wrong.
target triple = "x86_64-unknown-linux-gnu"
define i8 @f(ptr %p, i64 %i, i8 %x, i1 %c) {
  %a = ptrtoint ptr %p to i64
  %s = add i64 %a, %i
  %at = inttoptr i64 %s to ptr
  br i1 %c, label %read, label %skip
read:
  %v = load i8, ptr %at
  ret i8 %v
skip:
  ret i8 0
}
