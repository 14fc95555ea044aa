; expect: refuted
; Storing an aggregate fills its gaps with undef, which the stores of its fields leave alone.
define void @src(ptr align 4 dereferenceable(8) %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %q
  ret void
}
define void @tgt(ptr align 4 dereferenceable(8) %p) {
  store { i8, i32 } { i8 1, i32 2 }, ptr %p
  ret void
}
