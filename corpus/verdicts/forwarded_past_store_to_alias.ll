; expect: not-proved
; The second global is another name for the first.
@a = global i32 0
@b = alias i32, ptr @a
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
