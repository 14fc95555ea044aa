; The dividend is taken to be 0 or 1, and is zero-extended. Where it is poison and negative, x86-64's IDIV can trap.
define i64 @f(i64 %a, i64 %b) {
  %x = sub nuw nsw i64 1, %a
  %r = srem i64 %x, %b
  ret i64 %r
}
