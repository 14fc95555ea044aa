; RUN: widen check %s
; The undef operand of a widened or must not become a wide undef. LLVM 22 gets this wrong.
target triple = "x86_64-unknown-linux-gnu"
define i64 @f(ptr %p) {
  %x = load i32, ptr %p
  %o = or i32 %x, undef
  %z = zext i32 %o to i64
  ret i64 %z
}
