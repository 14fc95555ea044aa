; expect: not-proved
; The stored pointer promises that its address is not captured.
!0 = !{!"provenance"}
define void @src(ptr %p, ptr %q) {
  %a = getelementptr inbounds i8, ptr %p, i64 100
  store ptr %a, ptr %q, !captures !0
  ret void
}
define void @tgt(ptr %p, ptr %q) {
  %a = getelementptr  i8, ptr %p, i64 100
  store ptr %a, ptr %q, !captures !0
  ret void
}
