; expect: not-refuted
; A fence makes up for the weaker load.
define i32 @src(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  fence acquire
  ret i32 %v
}
