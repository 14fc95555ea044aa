; expect: not-refuted
; The LangRef lets a global's address compare unequal to null, even where null is valid.
@g = global i8 0
define i1 @src() null_pointer_is_valid {
  %r = icmp eq ptr @g, null
  ret i1 %r
}
define i1 @tgt() null_pointer_is_valid {
  ret i1 false
}
