; expect: not-proved
; The callee may spin on an atomic load, which is progress.
define void @k(ptr %p) memory(argmem: read){
br label %l
l:
%v=load atomic i8,ptr %p monotonic,align 1
%c=icmp eq i8 %v,0
br i1 %c,label %l,label %x
x:
ret void}
declare void @f()
declare void @g(ptr)
declare void @use(i8)
declare i8 @get()
declare i32 @pers(...)
define void @src(ptr %p) mustprogress{
call void @k(ptr %p)
ret void
}
define void @tgt(ptr %p) mustprogress willreturn{
call void @k(ptr %p)
ret void
}
