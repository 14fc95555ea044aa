; Rotation, widening and strength reduction are each proved for every number of trips.
; RUN: widen check --llvm --pass 'loop-mssa(loop-rotate),loop(indvars),loop(loop-reduce)' %s | grep -c '@f: proved'

; The certificate says how the two counters are related.
; RUN: opt -S -passes=loop-rotate %s -o %t.rotated.ll
; RUN: opt -S -passes=indvars %t.rotated.ll -o %t.wide.ll
; RUN: widen prove --certificate %t.proofs %t.rotated.ll %t.wide.ll
; RUN: FileCheck %s < %t.proofs/invariants.txt
; CHECK: when the source is in %b and the target is in %b
; CHECK-NEXT: trips = [[TRIPS:u[0-9]+]]
; CHECK: source %i{{[0-9]*}} = trunc nsw i32 {{.*}}[[TRIPS]]
; CHECK: target %indvars.iv = add i64 {{.*}}[[TRIPS]]
; CHECK: holds icmp slt (0, %n)
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p, i32 %n, i32 %k) {
e:
  br label %h
h:
  %i = phi i32 [0, %e], [%j, %b]
  %c = icmp slt i32 %i, %n
  br i1 %c, label %b, label %x
b:
  %v = mul nsw i32 %k, %n
  %t = mul nsw i32 %i, 3
  %w = sext i32 %t to i64
  %q = getelementptr inbounds i32, ptr %p, i64 %w
  store i32 %v, ptr %q
  %j = add nsw i32 %i, 1
  br label %h
x:
  ret void
}
