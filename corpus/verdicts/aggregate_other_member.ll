; expect: refuted
; Its neighbour is not.
define i8 @src({ i32, [2 x i8] } %a, i8 %x) {
  %b = insertvalue { i32, [2 x i8] } %a, i8 %x, 1, 1
  %r = extractvalue { i32, [2 x i8] } %b, 1, 0
  ret i8 %r
}
define i8 @tgt({ i32, [2 x i8] } %a, i8 %x) {
  ret i8 %x
}
