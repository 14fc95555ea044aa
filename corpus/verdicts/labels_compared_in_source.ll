; expect: not-refuted
; The source tests two label addresses for equality, which is undefined behaviour, on the only path where the two sides differ.
define i1 @src(i1 %c) {
  %p = select i1 %c, ptr blockaddress(@src, %a), ptr blockaddress(@src, %b)
  indirectbr ptr %p, [label %a, label %b]
a:
  %e = icmp eq ptr blockaddress(@src, %a), blockaddress(@src, %b)
  ret i1 %e
b:
  ret i1 0
}
define i1 @tgt(i1 %c) {
  %p = select i1 %c, ptr blockaddress(@tgt, %a), ptr blockaddress(@tgt, %b)
  indirectbr ptr %p, [label %a, label %b]
a:
  ret i1 1
b:
  ret i1 0
}
