; expect: not-refuted
; A stronger ordering only rules out behaviour.
define i32 @src(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load atomic i32, ptr %p seq_cst, align 4
  ret i32 %v
}
