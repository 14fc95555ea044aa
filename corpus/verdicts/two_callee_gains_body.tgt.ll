define internal i32 @e() { ret i32 42 }
define i32 @f() {
  %r = call i32 @e()
  ret i32 %r
}
