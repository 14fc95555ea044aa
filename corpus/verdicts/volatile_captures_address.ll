; expect: not-refuted
; The source is undefined because a volatile access captures the address of a captures(none) argument.
define i8 @src(ptr captures(none) %p) {
  %v = load volatile i8, ptr %p
  ret i8 0
}
define i8 @tgt(ptr captures(none) %p) {
  %v = load volatile i8, ptr %p
  ret i8 1
}
