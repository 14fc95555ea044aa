; expect: not-proved
; A length beyond the vector is UB.
define i8 @src(<2 x i8> %x, <2 x i8> %y, i32 %n) {
entry:
  ret i8 0
}
define i8 @tgt(<2 x i8> %x, <2 x i8> %y, i32 %n) {
entry:
  %d = call <2 x i8> @llvm.vp.add.v2i8(<2 x i8> %x, <2 x i8> %y, <2 x i1> splat (i1 true), i32 5)
  ret i8 0
}
