; GlobalISel never ends.
define i1 @f(i1 %a) {
  %r = srem i1 %a, true
  ret i1 %r
}
