; expect: not-proved
; For %x = <0, 2, ...> the source returns 0 in lane 0, but the target selects on a poison lane and returns poison in every lane.
define range(i8 0, 2) <vscale x 2 x i8> @src(<vscale x 2 x i8> %x) {
  %e = extractelement <vscale x 2 x i8> %x, i32 1
  %c = trunc i8 %e to i1
  %r = select i1 %c, <vscale x 2 x i8> %x, <vscale x 2 x i8> %x
  ret <vscale x 2 x i8> %r
}
define <vscale x 2 x i8> @tgt(<vscale x 2 x i8> range(i8 0, 2) %x) {
  %e = extractelement <vscale x 2 x i8> %x, i32 1
  %c = trunc i8 %e to i1
  %r = select i1 %c, <vscale x 2 x i8> %x, <vscale x 2 x i8> %x
  ret <vscale x 2 x i8> %r
}
