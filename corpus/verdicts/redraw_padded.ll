; expect: not-refuted
; a padded struct is read back

define float @src(float %x)  {
  %r=fadd float %x,1.0
  ret float %r
}
define float @tgt(float %x)  {
  %p=alloca {float,i8}
  store float %x,ptr %p
  %a=load {float,i8},ptr %p
  %s=extractvalue {float,i8} %a,0
  %r=fadd float %s,1.0
  ret float %r
}
