; The loop runs once for any %n up to 2^32 - 182. LLVM 22 gives its hardware loop %n + 183 iterations.
target triple = "hexagon"
define void @f(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ -183, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
