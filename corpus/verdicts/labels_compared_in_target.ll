; expect: not-proved
; The target adds an equality test between two label addresses, which is undefined behaviour.
define i1 @src(i1 %c) {
  %p = select i1 %c, ptr blockaddress(@src, %a), ptr blockaddress(@src, %b)
  indirectbr ptr %p, [label %a, label %b]
a:
  ret i1 0
b:
  ret i1 0
}
define i1 @tgt(i1 %c) {
  %p = select i1 %c, ptr blockaddress(@tgt, %a), ptr blockaddress(@tgt, %b)
  indirectbr ptr %p, [label %a, label %b]
a:
  %e = icmp eq ptr blockaddress(@tgt, %a), blockaddress(@tgt, %b)
  ret i1 %e
b:
  ret i1 0
}
