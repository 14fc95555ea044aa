; expect: proved
; The dividend is the same sum.
; modes: --quick
declare i1 @more(i32)
define void @src(i32 noundef %a, i32 noundef %b, i32 noundef %k) {
entry:
  br label %loop
loop:
  %odd = icmp eq i32 %k, 305419896
  %mixed = xor i32 %a, %k
  %rare = icmp eq i32 %mixed, 19088743
  %both = and i1 %odd, %rare
  %extra = zext i1 %both to i32
  %s = add i32 %a, %k
  %q = udiv i32 %s, %b
  %more = call i1 @more(i32 %q)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
define void @tgt(i32 noundef %a, i32 noundef %b, i32 noundef %k) {
entry:
  br label %loop
loop:
  %odd = icmp eq i32 %k, 305419896
  %mixed = xor i32 %a, %k
  %rare = icmp eq i32 %mixed, 19088743
  %both = and i1 %odd, %rare
  %extra = zext i1 %both to i32
  %s = add i32 %k, %a
  %q = udiv i32 %s, %b
  %more = call i1 @more(i32 %q)
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
