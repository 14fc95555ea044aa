; expect: proved
; The target gives the lane that was stored.
define i8 @src(i8 %x, i8 %y) {
  %a = alloca i16
  %v = insertelement <2 x i8> poison, i8 %x, i32 0
  store <2 x i8> %v, ptr %a
  %whole = load i16, ptr %a
  %w = load <2 x i8>, ptr %a
  %r = extractelement <2 x i8> %w, i32 0
  ret i8 %r
}
define i8 @tgt(i8 %x, i8 %y) {
  %v = insertelement <2 x i8> poison, i8 %x, i32 0
  %whole = bitcast <2 x i8> %v to i16
  %w = bitcast <2 x i8> %v to <2 x i8>
  %r = extractelement <2 x i8> %w, i32 0
  ret i8 %r
}
