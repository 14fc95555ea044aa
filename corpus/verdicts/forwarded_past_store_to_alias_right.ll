; expect: proved
; The two globals are apart.
@a = global i32 0
@b = global i32 0
define i32 @src() {
  store i32 1, ptr @a
  store i32 2, ptr @b
  %v = load i32, ptr @a
  ret i32 %v
}
define i32 @tgt() {
  store i32 1, ptr @a
  store i32 2, ptr @b
  ret i32 1
}
