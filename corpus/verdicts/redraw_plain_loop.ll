; expect: not-refuted
; lane 0 is the scalar sum

declare void @use(float)
define void @src(float %x,i32 %n)  {
e:
  br label %l
l:
  %i=phi i32 [0,%e],[%j,%l]
  %r=fadd float %x,%x
  call void @use(float %r)
  %j=add i32 %i,1
  %k=icmp eq i32 %j,%n
  br i1 %k,label %o,label %l
o:
  ret void
}
define void @tgt(float %x,i32 %n)  {
e:
  br label %l
l:
  %i=phi i32 [0,%e],[%j,%l]
  %v=insertelement <2 x float> undef,float %x,i32 0
  %s=fadd <2 x float> %v,%v
  %r=extractelement <2 x float> %s,i32 0
  call void @use(float %r)
  %j=add i32 %i,1
  %k=icmp eq i32 %j,%n
  br i1 %k,label %o,label %l
o:
  ret void
}
