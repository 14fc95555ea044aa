; expect: not-proved
; The call gains `tail`, although it is given an alloca, which is opaque because it is scalable.
declare void @use(ptr)
define void @src() {
  %a = alloca <vscale x 4 x i32>
  call void @use(ptr %a)
  ret void
}
define void @tgt() {
  %a = alloca <vscale x 4 x i32>
  tail call void @use(ptr %a)
  ret void
}
