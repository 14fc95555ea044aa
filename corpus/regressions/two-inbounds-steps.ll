; RUN: widen check %s
; The pointer between two reordered steps may be out of bounds. LLVM 22 gets this wrong.
target triple = "x86_64-unknown-linux-gnu"
define i8 @f(ptr %p, i64 %i, i8 %x, i1 %c) {
  %b = getelementptr inbounds i8, ptr %p, i64 -16
  %at = getelementptr inbounds i8, ptr %b, i64 %i
  br i1 %c, label %read, label %skip
read:
  %v = load i8, ptr %at
  ret i8 %v
skip:
  ret i8 0
}
