; expect: not-proved
; The comparison takes nsz and reassoc from an unrelated sum.
define i1 @src(float %a, float %b) {
  %s = fadd reassoc nsz float %a, %b
  %r = fcmp olt float %a, %b
  ret i1 %r
}

define i1 @tgt(float %a, float %b) {
  %r = fcmp reassoc nsz olt float %a, %b
  ret i1 %r
}
