; expect: not-proved
; Without align, the intrinsic takes the alignment of its type.
define <4 x i32> @src(ptr %p, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr align 1 %p, <4 x i1> %m, i32 4)
  ret <4 x i32> %r
}
define <4 x i32> @tgt(ptr %p, <4 x i1> %m) {
  %r = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr %p, <4 x i1> %m, i32 4)
  ret <4 x i32> %r
}
