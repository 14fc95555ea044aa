; expect: refuted
; The bundle says nothing of the third bit.
define i8 @src(ptr %p) {
  call void @llvm.assume(i1 true) ["align"(ptr %p, i64 4)]
  %a = ptrtoint ptr %p to i8
  %r = and i8 %a, 7
  ret i8 %r
}
define i8 @tgt(ptr %p) {
  ret i8 0
}
