; expect: not-proved
; After the fence another thread may own the bytes, so storing them again may race.
define void @src(ptr noalias %p) {
  store i32 1, ptr %p
  fence acq_rel
  ret void
}
define void @tgt(ptr noalias %p) {
  store i32 1, ptr %p
  fence acq_rel
  store i32 1, ptr %p
  ret void
}
