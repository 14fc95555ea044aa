; expect: refuted
; A lane that is off need not be inside the object.
define <2 x i8> @src(ptr %p, <2 x i8> %o, <2 x i1> noundef %m) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 1 %p, <2 x i1> %m, <2 x i8> %o)
  ret <2 x i8> %r
}
define <2 x i8> @tgt(ptr %p, <2 x i8> %o, <2 x i1> noundef %m) {
  %v = load <2 x i8>, ptr %p, align 1
  %r = select <2 x i1> %m, <2 x i8> %v, <2 x i8> %o
  ret <2 x i8> %r
}
