; expect: not-refuted
; A volatile access may break nosync.

declare void @f()
declare void @g(ptr)
declare void @use(i8)
declare i8 @get()
declare i32 @pers(...)
define i8 @src(ptr %p) nosync{
store volatile i8 0,ptr %p
ret i8 0
}
define i8 @tgt(ptr %p) nosync{
store volatile i8 0,ptr %p
ret i8 1
}
