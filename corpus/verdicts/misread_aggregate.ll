; expect: not-proved
; An i1 that was stored as i8 is undefined, so the xor need not be 0.

define i1 @src(ptr %p, i8 noundef %x) {
  store i8 %x, ptr %p
  %s = load {i1}, ptr %p
  %v = extractvalue {i1} %s, 0
  %r = and i1 %v, 0
  ret i1 %r
}
define i1 @tgt(ptr %p, i8 noundef %x) {
  store i8 %x, ptr %p
  %s = load {i1}, ptr %p
  %v = extractvalue {i1} %s, 0
  %r = xor i1 %v, %v
  ret i1 %r
}
