; expect: not-proved
; @a became noreturn and may be called through the metadata's pointer.
declare void @a()
!0 = !{ptr @a}
define void @f(ptr %p) {
  call void %p(), !callees !0
  ret void
}
