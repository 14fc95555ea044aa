; expect: not-refuted
; The LangRef does not say that arithmetic on undef picks its NaN once.
define half @src() {
  %r = fsub half -0.0, undef
  ret half %r
}
define half @tgt() {
  ret half undef
}
