; expect: not-refuted
; A run in which the load synchronizes is undefined in the source.
define i32 @src(ptr %p) nosync {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}
define i32 @tgt(ptr %p) nosync {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}
