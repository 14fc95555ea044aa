declare extern_weak ptr @memset(ptr,i32,i64)
declare void @f()
declare void @g(ptr)
declare void @use(i8)
declare i8 @get()
declare i32 @pers(...)
define void @h(ptr %p){
call ptr @memset(ptr %p,i32 0,i64 4)
ret void
}
