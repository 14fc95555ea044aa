; expect: not-proved
; The target never returns.
define i8 @src(i8 %x) memory(none) nounwind willreturn speculatable {
entry:
  ret i8 %x
}
define i8 @tgt(i8 %x) memory(none) nounwind willreturn speculatable {
entry:
  %z = call i8 @tgt(i8 %x)
  ret i8 %x
}
