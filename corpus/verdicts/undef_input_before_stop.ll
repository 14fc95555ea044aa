; expect: not-proved
; The call may stop before the branch makes undef undefined.
; options: --undef-inputs
define void @src(i1 %x) {
  call void @g(i1 false)
  br i1 %x, label %e, label %e
e:
  ret void
}
define void @tgt(i1 %x) {
  %z = xor i1 %x, %x
  call void @g(i1 %z)
  ret void
}
declare void @g(i1)
