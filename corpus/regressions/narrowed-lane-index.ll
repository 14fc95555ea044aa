; RUN: exits 1 widen check --llvm --pass aggressive-instcombine %s | grep -c '@f: refuted (poison)'
; LLVM 22 narrows the phi, and replaces its use as an index by poison.
target triple = "aarch64-unknown-linux-gnu"

define <2 x i8> @f(i1 %c) {
entry:
  br i1 %c, label %one, label %join
one:
  br label %join
join:
  %lane = phi i16 [ 0, %entry ], [ 1, %one ]
  %wide = insertelement <2 x i16> zeroinitializer, i16 %lane, i16 %lane
  %r = trunc <2 x i16> %wide to <2 x i8>
  ret <2 x i8> %r
}
