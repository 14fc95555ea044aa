; expect: not-refuted
; The LangRef does not say that the copies of an undef lane agree.
define <2 x i1> @src() {
  %r = shufflevector <2 x i1> undef, <2 x i1> poison, <2 x i32> zeroinitializer
  ret <2 x i1> %r
}
define <2 x i1> @tgt() {
  ret <2 x i1> undef
}
