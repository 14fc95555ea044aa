; expect: not-refuted
; The source may place %a at an even address.

define i64 @src() {
  %a = alloca i8, align 1
  %s = alloca ptr
  store ptr %a, ptr %s
  %i = load i64, ptr %s
  %c = and i64 %i, 1
  ret i64 %c
}
define i64 @tgt() {
  ret i64 0
}
