; ADDEND and STEP: a constant moves between a scaled index and the offset. Addresses are integers of W bits here.
; widths: W > 0

define iW @src_addend(iW %i, iW %c) {
  %j = add iW %i, %c
  %r = mul iW %j, 12
  ret iW %r
}

define iW @tgt_addend(iW %i, iW %c) {
  %s = mul iW %i, 12
  %o = mul iW %c, 12
  %r = add iW %s, %o
  ret iW %r
}

define iW @src_step(iW %i, iW noundef %step) {
  %r = mul iW %i, 4
  ret iW %r
}

define iW @tgt_step(iW %i, iW noundef %step) {
  %next = add iW %i, %step
  %s = mul iW %next, 4
  %o = mul iW %step, 4
  %r = sub iW %s, %o
  ret iW %r
}
