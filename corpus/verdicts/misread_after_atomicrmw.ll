; expect: not-proved
; Loading an i1 that atomicrmw wrote as an i8 gives an undefined result, so the target's xor need not be 0.
define i1 @src(ptr %p) {
  %o = atomicrmw xchg ptr %p, i8 2 monotonic
  %v = load i1, ptr %p
  %r = and i1 %v, 0
  ret i1 %r
}
define i1 @tgt(ptr %p) {
  %o = atomicrmw xchg ptr %p, i8 2 monotonic
  %v = load i1, ptr %p
  %r = xor i1 %v, %v
  ret i1 %r
}
