; expect: proved
; Only the lane that is on is loaded.
define <2 x i8> @src(ptr %p, <2 x i8> %o) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 1 %p, <2 x i1> <i1 true, i1 false>, <2 x i8> %o)
  ret <2 x i8> %r
}
define <2 x i8> @tgt(ptr %p, <2 x i8> %o) {
  %v = load i8, ptr %p
  %r = insertelement <2 x i8> %o, i8 %v, i32 0
  ret <2 x i8> %r
}
