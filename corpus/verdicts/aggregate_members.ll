; expect: proved
; A member that was inserted is the one that is extracted.
define i8 @src({ i32, [2 x i8] } %a, i8 %x) {
  %b = insertvalue { i32, [2 x i8] } %a, i8 %x, 1, 1
  %r = extractvalue { i32, [2 x i8] } %b, 1, 1
  ret i8 %r
}
define i8 @tgt({ i32, [2 x i8] } %a, i8 %x) {
  ret i8 %x
}
