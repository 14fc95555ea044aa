; expect: refuted
; The nsw overflows on trip 5,000, and only when %key has the one value that the failed step of the induction gives.
; modes: --quick
define i32 @src(i32 noundef %key, i32 noundef %n) {
entry:
  %mixed = xor i32 %key, 305419896
  %go = icmp eq i32 %mixed, 19088743
  br i1 %go, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %x = phi i32 [ 2147478648, %entry ], [ %x.next, %loop ]
  %x.next = add i32 %x, 1
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ 0, %entry ], [ %x.next, %loop ]
  ret i32 %r
}
define i32 @tgt(i32 noundef %key, i32 noundef %n) {
entry:
  %mixed = xor i32 %key, 305419896
  %go = icmp eq i32 %mixed, 19088743
  br i1 %go, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %x = phi i32 [ 2147478648, %entry ], [ %x.next, %loop ]
  %x.next = add nsw i32 %x, 1
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [ 0, %entry ], [ %x.next, %loop ]
  ret i32 %r
}
