; expect: proved
; No attribute keeps the target from the global.
@g = external global i32, align 4
define i32 @src(ptr %p, i1 noundef %c) {
  store i32 1, ptr %p
  br i1 %c, label %yes, label %no
yes:
  %v = load i32, ptr @g
  ret i32 %v
no:
  ret i32 0
}
define i32 @tgt(ptr %p, i1 noundef %c) {
  store i32 1, ptr %p
  %v = load i32, ptr @g
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
