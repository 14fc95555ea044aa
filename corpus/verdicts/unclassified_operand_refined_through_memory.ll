; expect: not-proved
; The operand of an instruction with unknown metadata must be equal, and here it is only refined.
define i32 @src(ptr %p, i32 %x) {
  %a = add nsw i32 %x, 1
  store i32 %a, ptr %p
  %v = load i32, ptr %p
  %r = add i32 %v, 1, !my.metadata !0
  ret i32 %r
}
define i32 @tgt(ptr %p, i32 %x) {
  %a = add i32 %x, 1
  store i32 %a, ptr %p
  %v = load i32, ptr %p
  %r = add i32 %v, 1, !my.metadata !0
  ret i32 %r
}
!0 = !{}
