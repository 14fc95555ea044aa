; expect: not-proved
; The pointer is undefined when the check fails, so the xor need not be 0 if that means undef.
define i8 @src(ptr %p) {
  %r = call {ptr, i1} @llvm.type.checked.load(ptr %p, i32 0, metadata !"t")
  %q = extractvalue {ptr, i1} %r, 0
  %v = ptrtoint ptr %q to i8
  %d = and i8 %v, 0
  ret i8 %d
}
define i8 @tgt(ptr %p) {
  %r = call {ptr, i1} @llvm.type.checked.load(ptr %p, i32 0, metadata !"t")
  %q = extractvalue {ptr, i1} %r, 0
  %v = ptrtoint ptr %q to i8
  %d = xor i8 %v, %v
  ret i8 %d
}
