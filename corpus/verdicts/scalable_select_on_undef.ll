; expect: not-proved
; A select on one undef condition gives all ones or all zeros, but an undef vector may mix the two.
define <vscale x 4 x i1> @src() {
  %a0 = insertelement <vscale x 4 x i1> poison, i1 true, i64 0
  %a = shufflevector <vscale x 4 x i1> %a0, <vscale x 4 x i1> poison, <vscale x 4 x i32> zeroinitializer
  %r = select i1 undef, <vscale x 4 x i1> %a, <vscale x 4 x i1> zeroinitializer
  ret <vscale x 4 x i1> %r
}

define <vscale x 4 x i1> @tgt() {
  ret <vscale x 4 x i1> undef
}
