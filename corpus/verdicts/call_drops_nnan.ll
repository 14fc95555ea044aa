; expect: not-refuted
; Dropping a fast-math flag from a call only removes poison.
declare float @k()

define float @src() {
  %r = call nnan float @k()
  ret float %r
}
define float @tgt() {
  %r = call float @k()
  ret float %r
}
