; expect: proved
; The source must make progress, so its endless loop is undefined.
define i16 @src(i16 noundef %flag, i16 noundef %v) mustprogress {
entry:
  %ok = icmp ult i16 %flag, 3
  br i1 %ok, label %done, label %spin
spin:
  br label %spin
done:
  ret i16 %v
}

define i16 @tgt(i16 noundef %flag, i16 noundef %v) mustprogress {
entry:
  ret i16 %v
}
