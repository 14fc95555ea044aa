; expect: refuted
; Another thread may store between the load and the store.
define i32 @src(ptr %p) {
  %v = atomicrmw add ptr %p, i32 1 seq_cst
  ret i32 %v
}
define i32 @tgt(ptr %p) {
  %v = load atomic i32, ptr %p seq_cst, align 4
  %n = add i32 %v, 1
  store atomic i32 %n, ptr %p seq_cst, align 4
  ret i32 %v
}
