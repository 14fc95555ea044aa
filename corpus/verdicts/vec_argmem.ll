; expect: not-refuted
; an access through a lane of an argument is argmem, so the source is UB

define i8 @src(<2 x ptr> %p) memory(readwrite,argmem:none) {
  %q=extractelement <2 x ptr> %p,i32 1
  %r=load i8,ptr %q
  ret i8 %r
}
define i8 @tgt(<2 x ptr> %p) memory(readwrite,argmem:none) {
  ret i8 0
}
