; expect: not-proved
; That one lane is 0 says nothing of the others.
define <vscale x 2 x i64> @src(<vscale x 2 x i64> %i) {
  %e = extractelement <vscale x 2 x i64> %i, i32 0
  %c = icmp eq i64 %e, 0
  call void @llvm.assume(i1 %c)
  ret <vscale x 2 x i64> %i
}
define <vscale x 2 x i64> @tgt(<vscale x 2 x i64> %i) {
  ret <vscale x 2 x i64> zeroinitializer
}
