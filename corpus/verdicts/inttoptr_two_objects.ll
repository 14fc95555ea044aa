; expect: not-proved
; The integer is computed from both pointers, so the result is based on both (Pointer Aliasing Rules); the source returns 1.
@a = global i8 0
@b = global i8 0
define i8 @src() {
  store i8 0, ptr @a
  store i8 0, ptr @b
  %x = ptrtoint ptr @a to i64
  %y = ptrtoint ptr @b to i64
  %d = sub i64 %y, %x
  %s = sub i64 %y, %d
  %p = inttoptr i64 %s to ptr
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 %d
  store i8 1, ptr %q
  %u = load i8, ptr @a
  %v = load i8, ptr @b
  %r = and i8 %u, %v
  ret i8 %r
}
define i8 @tgt() {
  store i8 0, ptr @a
  store i8 0, ptr @b
  %x = ptrtoint ptr @a to i64
  %y = ptrtoint ptr @b to i64
  %d = sub i64 %y, %x
  %s = sub i64 %y, %d
  %p = inttoptr i64 %s to ptr
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 %d
  store i8 1, ptr %q
  ret i8 0
}
