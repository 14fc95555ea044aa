; expect: proved
; strlen reads at least one byte.
define i64 @src(ptr %p) {
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
define i64 @tgt(ptr %p) {
  %r = call i64 @strlen(ptr noundef nonnull dereferenceable(1) %p)
  ret i64 %r
}
declare i64 @strlen(ptr)
