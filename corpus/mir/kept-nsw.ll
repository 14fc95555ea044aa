; GlobalISel's legalizer adds in a wider type, whose upper bits are arbitrary, and keeps nsw.
define i13 @f(i13 %a, i13 %b) {
  %r = add nsw i13 %a, %b
  ret i13 %r
}
