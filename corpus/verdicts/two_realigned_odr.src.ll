; expect: not-proved
; The linker may keep the copy of another module.
@g = linkonce_odr global i32 0, align 4
define i32 @f() {
  %v = load i32, ptr @g, align 4
  ret i32 %v
}
