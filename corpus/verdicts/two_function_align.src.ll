; expect: not-proved
; The source's @g is 16-aligned, so f returns 0; the target's need not be.
define void @g() align 16 { ret void }
define i64 @f() {
  %i = ptrtoint ptr @g to i64
  %r = and i64 %i, 14
  ret i64 %r
}
