; AArch64's legalizer makes this a - a / b * b without a freeze, and each use of a may be another value.
define i32 @f(i32 %b, i32 %x) {
  %a = lshr i32 undef, %x
  %r = urem i32 %a, %b
  ret i32 %r
}
