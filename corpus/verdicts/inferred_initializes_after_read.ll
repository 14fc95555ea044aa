; expect: not-proved
; The bytes are read before they are stored to.
define i32 @src(ptr %p) {
  %v = load i32, ptr %p
  store i32 0, ptr %p
  ret i32 %v
}
define i32 @tgt(ptr initializes((0, 4)) %p) {
  %v = load i32, ptr %p
  store i32 0, ptr %p
  ret i32 %v
}
