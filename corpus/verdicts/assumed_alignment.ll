; expect: proved
; The bundle says that the low bits are 0.
define i8 @src(ptr %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 8)]
  %a = ptrtoint ptr %p to i8
  %r = and i8 %a, 7
  ret i8 %r
}
define i8 @tgt(ptr %p) {
  ret i8 0
}
