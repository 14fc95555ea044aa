; The functions in whose machine IR planted.tsv plants its faults.

define i8 @divide(i8 %a, i8 %b) {
  %r = udiv i8 %a, %b
  ret i8 %r
}

define i1 @compare(i13 %a, i13 %b) {
  %r = icmp slt i13 %a, %b
  ret i1 %r
}

define signext i13 @result(i13 %a, i13 %b) {
  %r = add i13 %a, %b
  ret i13 %r
}

define i64 @argument(i8 zeroext %a) {
  %r = zext i8 %a to i64
  ret i64 %r
}

define i16 @shift(i16 %a, i16 %n) {
  %r = lshr i16 %a, %n
  ret i16 %r
}

define i64 @long_shift(i64 %a, i64 %n) {
  %r = shl i64 %a, %n
  ret i64 %r
}

define i64 @index(ptr %p, i32 %i) {
  %at = getelementptr i16, ptr %p, i32 %i
  %v = load i16, ptr %at
  %r = sext i16 %v to i64
  ret i64 %r
}

define i8 @byte(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define void @keep(ptr %p, i13 %a) {
  store i13 %a, ptr %p
  ret void
}

define i64 @low(i64 %a) {
  %r = and i64 %a, 4294967295
  ret i64 %r
}

define i8 @sum(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %s = phi i8 [ 0, %entry ], [ %t, %loop ]
  %t = xor i8 %s, %i
  %next = add i8 %i, 3
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %t
}
