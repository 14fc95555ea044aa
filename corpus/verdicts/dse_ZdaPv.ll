; expect: not-refuted
; A store just before deallocation is dead.
target triple = "x86_64-unknown-linux-gnu"
declare void @_ZdaPv(ptr)
define void @src(ptr %p) {
  store i32 1, ptr %p
  call void @_ZdaPv(ptr %p)
  ret void
}
define void @tgt(ptr %p) {
  call void @_ZdaPv(ptr %p)
  ret void
}
