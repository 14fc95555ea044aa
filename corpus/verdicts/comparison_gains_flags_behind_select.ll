; expect: not-proved
; The comparison of the product has no flags in the source, and takes reassoc, nsz and arcp from an unrelated dead comparison.
define float @src(float %a, float %b, float %c, i1 %k, ptr %p) {
  %z = fcmp reassoc nsz arcp olt float %a, %b
  %t = fmul reassoc nsz arcp float %a, %b
  %q = fcmp oeq float %t, %c
  %r = uitofp i1 %q to float
  ret float %r
}

define float @tgt(float %a, float %b, float %c, i1 %k, ptr %p) {
  %t = fmul reassoc nsz arcp float %a, %b
  %u = select i1 true, float %t, float %t
  %q = fcmp reassoc nsz arcp oeq float %u, %c
  %r = uitofp i1 %q to float
  ret float %r
}
