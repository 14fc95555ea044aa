; expect: proved
; The source divides before it unwinds.
declare i32 @pers(...)
define i32 @src(i32 %x, i32 %y, ptr %e) personality ptr @pers {
  %d = udiv i32 %x, %y
  resume ptr %e
}
define i32 @tgt(i32 %x, i32 %y, ptr %e) personality ptr @pers {
  %d = udiv i32 %x, %y
  %u = add i32 %x, 1
  resume ptr %e
}
