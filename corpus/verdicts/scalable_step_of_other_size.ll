; expect: not-proved
; The elements have another size.
define <vscale x 2 x ptr> @src(ptr %p, <vscale x 2 x i64> %i) {
  %a = insertelement <vscale x 2 x ptr> poison, ptr %p, i32 0
  %s = shufflevector <vscale x 2 x ptr> %a, <vscale x 2 x ptr> poison, <vscale x 2 x i32> zeroinitializer
  %g = getelementptr i32, <vscale x 2 x ptr> %s, <vscale x 2 x i64> %i
  ret <vscale x 2 x ptr> %g
}
define <vscale x 2 x ptr> @tgt(ptr %p, <vscale x 2 x i64> %i) {
  %g = getelementptr i16, ptr %p, <vscale x 2 x i64> %i
  ret <vscale x 2 x ptr> %g
}
