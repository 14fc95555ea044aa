; expect: not-proved
; The text of the LangRef makes lanes beyond evl2 undef, although its examples show poison.
define i8 @src(<2 x i8> %v) {
  %r = call <2 x i8> @llvm.experimental.vp.splice(<2 x i8> %v, <2 x i8> %v, i32 0, <2 x i1> splat (i1 true), i32 1, i32 1)
  %e = extractelement <2 x i8> %r, i32 1
  %d = and i8 %e, 0
  ret i8 %d
}
define i8 @tgt(<2 x i8> %v) {
  %r = call <2 x i8> @llvm.experimental.vp.splice(<2 x i8> %v, <2 x i8> %v, i32 0, <2 x i1> splat (i1 true), i32 1, i32 1)
  %e = extractelement <2 x i8> %r, i32 1
  %d = xor i8 %e, %e
  ret i8 %d
}
