; expect: not-refuted
; A speculatable function has no effects.
declare void @e() speculatable
define i32 @src(ptr %p) {
  %a = load i32, ptr %p
  call void @e()
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @tgt(ptr %p) {
  %a = load i32, ptr %p
  call void @e()
  ret i32 %a
}
