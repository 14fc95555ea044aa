; expect: not-proved
; Another definition may take its place at load time.
define i8 @src() {
entry:
  %v = load i8, ptr @a
  ret i8 %v
}
define i8 @tgt() {
entry:
  ret i8 1
}
@a = constant i8 1
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
