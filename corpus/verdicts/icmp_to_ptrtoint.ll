; expect: not-proved
; ptrtoint captures provenance, and icmp only the address.

define i1 @src(ptr captures(address) %p, ptr captures(address) %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}
define i1 @tgt(ptr captures(address) %p, ptr captures(address) %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %c = icmp eq i64 %i, %j
  ret i1 %c
}
