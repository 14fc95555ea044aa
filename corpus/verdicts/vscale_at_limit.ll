; expect: not-proved
; vscale may be 16.
define i1 @src() vscale_range(1,16) {
  %v = call i32 @llvm.vscale.i32()
  %r = icmp ult i32 %v, 16
  ret i1 %r
}
define i1 @tgt() vscale_range(1,16) {
  ret i1 true
}
