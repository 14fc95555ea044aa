; expect: not-proved
; The definition that counts is in another module, and keeps its alignment.
@g = available_externally global i32 0, align 4
define i32 @f() {
  %v = load i32, ptr @g, align 4
  ret i32 %v
}
