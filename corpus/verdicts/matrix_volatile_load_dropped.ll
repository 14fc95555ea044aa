; expect: not-proved
; The matrix load is volatile, so the target may not drop it.
define void @src(ptr %p) {
  %v = call <1 x i8> @llvm.matrix.column.major.load.v1i8.i64(ptr %p, i64 1, i1 true, i32 1, i32 1)
  ret void
}
define void @tgt(ptr %p) {
  ret void
}
