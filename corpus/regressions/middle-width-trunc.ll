; RUN: widen check %s
; A trunc from a type between the tree's width and the register's. LLVM 22's TypePromotion gives invalid IR.
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7-unknown-linux-gnueabihf"

define i1 @f(i16 %a0) {
b0:
  %v0 = zext i16 %a0 to i24
  %v1 = trunc i24 %v0 to i8
  %v2 = xor i8 %v1, %v1
  %v3 = zext i8 %v2 to i16
  %v4 = icmp eq i16 %v3, %v3
  ret i1 %v4
}
