; expect: refuted
; The counter overflows only on trip 4,096, far beyond the unrolling.
; modes: --quick
define void @src(ptr %out, i16 %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %i.next, %loop ]
  store i16 %i, ptr %out, align 2
  %i.next = add i16 %i, 8
  %end = icmp eq i16 %i.next, %n
  br i1 %end, label %done, label %loop
done:
  ret void
}

define void @tgt(ptr %out, i16 %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %i.next, %loop ]
  store i16 %i, ptr %out, align 2
  %i.next = add nsw i16 %i, 8
  %end = icmp eq i16 %i.next, %n
  br i1 %end, label %done, label %loop
done:
  ret void
}
