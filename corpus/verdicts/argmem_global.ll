; expect: not-refuted
; memory(argmem) makes a store to a global UB.
@g = global i32 0, align 4
@h = global i32 0, align 4
declare void @f()
declare void @u(ptr)
declare void @ui(i32)

define void @src(ptr %p) memory(argmem: readwrite) {
  store i32 2, ptr @g
  ret void
}
define void @tgt(ptr %p) memory(argmem: readwrite) {
  unreachable
}
