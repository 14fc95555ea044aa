; expect: not-proved
; ABI attributes must be on both.
declare zeroext i8 @f()
define i8 @src() {
  %r = call zeroext i8 @f()
  ret i8 %r
}
define i8 @tgt() {
  %r = call  i8 @f()
  ret i8 %r
}
