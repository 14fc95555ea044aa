; With -global-isel, the store of two bytes becomes a pre-indexed store of four.
target triple = "aarch64-unknown-linux-gnu"

define i8 @f(ptr %p, i32 %a, i1 %c) {
  %q = getelementptr i8, ptr %p, i64 4
  %t = trunc i32 %a to i24
  store i24 %t, ptr %q, align 1
  %s = select i1 %c, ptr %q, ptr %p
  %r = load i8, ptr %s
  ret i8 %r
}
