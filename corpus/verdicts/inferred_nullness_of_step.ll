; expect: not-proved
; Whether a step from %p is null tells its whole address.
define i1 @src(ptr %p, i64 %n) {
  %s = getelementptr i8, ptr %p, i64 %n
  %c = icmp eq ptr %s, null
  ret i1 %c
}
define i1 @tgt(ptr captures(address_is_null) %p, i64 %n) {
  %s = getelementptr i8, ptr %p, i64 %n
  %c = icmp eq ptr %s, null
  ret i1 %c
}
