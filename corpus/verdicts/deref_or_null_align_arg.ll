; expect: not-proved
; A misaligned non-null %p becomes poison, and is dereferenceable, so noundef: UB.

define void @src(ptr dereferenceable_or_null(8)  %p) {
  ret void
}
define void @tgt(ptr dereferenceable_or_null(8) align 8 %p) {
  ret void
}
