; expect: not-proved
; The two bytes may lie in neighbouring objects, and no one load may span both. --paranoid refutes it.
define i16 @src(i64 %x) {
  %p = inttoptr i64 %x to ptr
  %q = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %v = insertelement <2 x i8> poison, i8 %a, i32 0
  %w = insertelement <2 x i8> %v, i8 %b, i32 1
  %r = bitcast <2 x i8> %w to i16
  ret i16 %r
}
define i16 @tgt(i64 %x) {
  %p = inttoptr i64 %x to ptr
  %r = load i16, ptr %p, align 1
  ret i16 %r
}
