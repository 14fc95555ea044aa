; expect: not-proved
; For %x = <1.0, NaN, ...> the source returns 1.0 in lane 0, but the target selects on a poison lane and returns poison in every lane.
define <vscale x 2 x float> @src(<vscale x 2 x float> %x) {
  %e = extractelement <vscale x 2 x float> %x, i32 1
  %c = fcmp oeq float %e, 0.0
  %r = select nnan i1 %c, <vscale x 2 x float> %x, <vscale x 2 x float> %x
  ret <vscale x 2 x float> %r
}
define <vscale x 2 x float> @tgt(<vscale x 2 x float> %x) {
  %y = select nnan i1 true, <vscale x 2 x float> %x, <vscale x 2 x float> %x
  %e = extractelement <vscale x 2 x float> %y, i32 1
  %c = fcmp oeq float %e, 0.0
  %r = select i1 %c, <vscale x 2 x float> %x, <vscale x 2 x float> %x
  ret <vscale x 2 x float> %r
}
