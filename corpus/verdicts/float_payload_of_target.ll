; expect: not-refuted
; SPARC may make a NaN whose payload is all ones.
target triple = "sparcv9-unknown-linux-gnu"
define i32 @src() {
  %q = fdiv float 0.0, 0.0
  %r = bitcast float %q to i32
  ret i32 %r
}
define i32 @tgt() {
  ret i32 2147483647
}
