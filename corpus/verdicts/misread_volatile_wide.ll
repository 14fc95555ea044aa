; expect: not-proved
; Loading an i129 that was not stored as one gives an undefined result, volatile or not, so the target's xor need not be 0.
define i1 @src(ptr %p) {
  store i8 2, ptr %p
  %w = load volatile i129, ptr %p
  %v = trunc i129 %w to i1
  %r = and i1 %v, 0
  ret i1 %r
}
define i1 @tgt(ptr %p) {
  store i8 2, ptr %p
  %w = load volatile i129, ptr %p
  %v = trunc i129 %w to i1
  %r = xor i1 %v, %v
  ret i1 %r
}
