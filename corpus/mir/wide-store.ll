; With -global-isel on x86-64, this writes eight bytes and not five.
define void @f(ptr %p, i33 %a) {
  store i33 %a, ptr %p, align 1
  ret void
}
