; expect: proved
; The global is always there.
@g = external global i32, align 4
define i32 @src(i1 noundef %c) {
  br i1 %c, label %yes, label %no
yes:
  %v = load i32, ptr @g
  ret i32 %v
no:
  ret i32 0
}
define i32 @tgt(i1 noundef %c) {
  %v = load i32, ptr @g
  %r = select i1 %c, i32 %v, i32 0
  ret i32 %r
}
