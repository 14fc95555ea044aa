; expect: proved
; Four bytes of zero are one i32.
define void @src(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt(ptr %p) {
  store i32 0, ptr %p, align 1
  ret void
}
