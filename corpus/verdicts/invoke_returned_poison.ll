; expect: not-proved
; For x = 127 the source passes poison, so @k may return anything; the target promises -128.
declare i32 @pers(...)
declare i8 @k(i8)
define void @src(i8 %x) personality ptr @pers {
  %a = add nsw i8 %x, 1
  %r = invoke i8 @k(i8 returned %a) to label %ok unwind label %lp
  ok:
  ret void
  lp:
  %l = landingpad {ptr,i32} cleanup
  resume {ptr,i32} %l
}
define void @tgt(i8 %x) personality ptr @pers {
  %a = add  i8 %x, 1
  %r = invoke i8 @k(i8 returned %a) to label %ok unwind label %lp
  ok:
  ret void
  lp:
  %l = landingpad {ptr,i32} cleanup
  resume {ptr,i32} %l
}
