; expect: not-proved
; The two bytes may lie in neighbouring objects, and no one store may span both. --paranoid refutes it.
define void @src(i64 %x) {
  %p = inttoptr i64 %x to ptr
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}
define void @tgt(i64 %x) {
  %p = inttoptr i64 %x to ptr
  store <2 x i8> <i8 1, i8 2>, ptr %p, align 1
  ret void
}
