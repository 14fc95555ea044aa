; expect: not-proved
; The linker could have replaced the callee.
define weak i32 @e() {
  ret i32 1
}
define i32 @f() {
  %r = call i32 @e()
  ret i32 %r
}
