; MERGE: one sext stands for another of the same value.
; widths: N < W

define iW @src_sext(iN %a) {
  %x = sext iN %a to iW
  %y = sext iN %a to iW
  %r = sub iW %x, %y
  ret iW %r
}

define iW @tgt_sext(iN %a) {
  %x = sext iN %a to iW
  %r = sub iW %x, %x
  ret iW %r
}
