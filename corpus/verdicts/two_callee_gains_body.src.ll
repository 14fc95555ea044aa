; expect: not-proved
; The call no longer reaches the external function.
declare i32 @e()
define i32 @f() {
  %r = call i32 @e()
  ret i32 %r
}
