; expect: not-proved
; The target adds a cttz.elts whose result type cannot hold the number of elements, which is undefined behaviour.
define i8 @src(<8 x i1> %m) {
  ret i8 0
}
define i8 @tgt(<8 x i1> %m) {
  %r = call i2 @llvm.experimental.cttz.elts.i2.v8i1(<8 x i1> %m, i1 false)
  ret i8 0
}
