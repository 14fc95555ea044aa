; COMBINE: a select of addresses that differ in one part becomes a select of that part.
; widths: W > 0

define iW @src_base(i1 %c, iW %p, iW %q, iW %i) {
  %a = add iW %p, %i
  %b = add iW %q, %i
  %r = select i1 %c, iW %a, iW %b
  ret iW %r
}

define iW @tgt_base(i1 %c, iW %p, iW %q, iW %i) {
  %s = select i1 %c, iW %p, iW %q
  %r = add iW %s, %i
  ret iW %r
}
