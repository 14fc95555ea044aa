; What the checker does not model, for the mutator to carry through.
%pair = type { i32, [2 x ptr] }
@table = constant [2 x i16] [i16 1, i16 2]

declare i32 @personality(...)
declare i32 @printf(ptr, ...)
declare fastcc i8 @callee(i8 signext)

define i32 @exceptions(ptr %p, i32 %n) personality ptr @personality {
  %r = invoke i32 (ptr, ...) @printf(ptr %p, i32 %n) to label %fine unwind label %pad
fine:
  %s = add nsw i32 %r, %n
  ret i32 %s
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %e
}

define i32 @atomics(ptr %p, i32 %x) {
  %old = atomicrmw add ptr %p, i32 %x acquire
  %both = cmpxchg weak ptr %p, i32 %old, i32 7 seq_cst monotonic
  fence release
  %seen = extractvalue { i32, i1 } %both, 0
  store atomic i32 %seen, ptr %p release, align 4
  ret i32 %seen
}

define range(i32 -5, 77) <vscale x 4 x i32> @scalable(<vscale x 4 x i32> %v, i32 %x) vscale_range(1,16) alignstack(16) {
  %one = insertelement <vscale x 4 x i32> poison, i32 %x, i64 0
  %all = shufflevector <vscale x 4 x i32> %one, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
  %r = mul <vscale x 4 x i32> %all, %v
  ret <vscale x 4 x i32> %r
}

define fastcc i8 @conventions(i8 signext %x, ptr byval(%pair) %p, ptr %f) {
  %field = getelementptr inbounds %pair, ptr %p, i64 0, i32 1, i64 1
  %k = load i8, ptr getelementptr (i8, ptr @table, i64 2), !range !{i8 0, i8 9}
  call void %f(ptr %field) [ "deopt"(i8 %k) ]
  %a = call i8 asm "", "=r,r"(i8 %k)
  switch i8 %a, label %out [ i8 1, label %out
                             i8 2, label %other ]
other:
  br label %out
out:
  %m = phi i8 [ %x, %0 ], [ %x, %0 ], [ 3, %other ]
  %r = tail call fastcc i8 @callee(i8 signext %m)
  ret i8 %r
}
