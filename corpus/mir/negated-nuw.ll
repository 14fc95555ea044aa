; GlobalISel's combiner makes this `sub nuw 0, %a`, which is poison where %a is 1.
define i64 @f(i64 %a) {
  %r = mul nuw i64 %a, -1
  ret i64 %r
}
