; expect: not-refuted
; An access that memory(...) excludes is UB.
@g = global i32 0, align 4
@h = global i32 0, align 4
declare void @f()
declare void @u(ptr)
declare void @ui(i32)

define i32 @src(ptr %p, i1 %c) memory(argmem: read) {
  %q = select i1 %c, ptr %p, ptr @g
  %v = load i32, ptr %q
  ret i32 %v
}
define i32 @tgt(ptr %p, i1 %c) memory(argmem: read) {
  %v = load i32, ptr %p
  ret i32 %v
}
