; RUN: exits 1 widen check --llvm --pass instcombine --arg=-instcombine-simplify-vector-elts-depth=0 %s | grep -c '@f: failed (crash)'
; LLVM 22 crashes with this option.
define <4 x i8> @f(<4 x i8> %x) {
  %moved = shufflevector <4 x i8> %x, <4 x i8> poison, <4 x i32> <i32 2, i32 3, i32 poison, i32 5>
  %pair = call { <4 x i8>, <4 x i1> } @llvm.usub.with.overflow.v4i8(<4 x i8> %moved, <4 x i8> <i8 63, i8 poison, i8 63, i8 63>)
  %r = extractvalue { <4 x i8>, <4 x i1> } %pair, 0
  ret <4 x i8> %r
}
