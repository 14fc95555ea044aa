; expect: not-proved
; If @f returns 5, !range makes poison and noundef makes that UB.
declare i32 @pers(...)
declare i8 @f()
!0 = !{i8 0, i8 2}
define void @src() personality ptr @pers {
  %r = invoke noundef i8 @f() to label %ok unwind label %lp
  ok:
  ret void
  lp:
  %l = landingpad {ptr,i32} cleanup
  resume {ptr,i32} %l
}
define void @tgt() personality ptr @pers {
  %r = invoke noundef i8 @f() to label %ok unwind label %lp, !range !0
  ok:
  ret void
  lp:
  %l = landingpad {ptr,i32} cleanup
  resume {ptr,i32} %l
}
