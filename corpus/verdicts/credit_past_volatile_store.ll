; expect: not-proved
; A volatile store may trap, so a division may not be hoisted above it.
define i32 @src(ptr %p, i32 %x, i32 %y) {
  store volatile i32 0, ptr %p
  %d = udiv i32 %x, %y
  ret i32 %d
}
define i32 @tgt(ptr %p, i32 %x, i32 %y) {
  %d = udiv i32 %x, %y
  store volatile i32 0, ptr %p
  ret i32 %d
}
