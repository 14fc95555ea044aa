; expect: refuted
; The argument may be the address of either block.
define i8 @src(ptr %p) {
  indirectbr ptr %p, [label %a, label %b]
a:
  ret i8 1
b:
  ret i8 2
}
define i8 @tgt(ptr %p) {
  indirectbr ptr %p, [label %a, label %b]
a:
  ret i8 1
b:
  ret i8 3
}
