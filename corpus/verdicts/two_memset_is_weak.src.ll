; expect: not-proved
; A weak declaration may be null.

declare void @f()
declare void @g(ptr)
declare void @use(i8)
declare i8 @get()
declare i32 @pers(...)
define void @h(ptr %p){
call void @llvm.memset.p0.i64(ptr %p,i8 0,i64 4,i1 false)
ret void
}
