; expect: not-proved
; The store that moves into the parallel loop depends on its first iteration.
define void @src(ptr %p, i64 %n) {
entry:
  br label %l
l:
  %i = phi i64 [0,%entry],[%j,%l]
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %q, !llvm.access.group !0
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %e, label %l, !llvm.loop !1
e:
  store i32 2, ptr %p, !llvm.access.group !0
  ret void
}
define void @tgt(ptr %p, i64 %n) {
entry:
  br label %l
l:
  %i = phi i64 [0,%entry],[%j,%t]
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %q, !llvm.access.group !0
  %j = add i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %s, label %t
s:
  store i32 2, ptr %p, !llvm.access.group !0
  br label %t
t:
  br i1 %c, label %e, label %l, !llvm.loop !1
e:
  ret void
}
!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
