; expect: not-proved
; A marker that is never reached makes the target's scalable alloca begin dead, so its store is undefined.
declare void @use(ptr)
define i32 @src(i1 noundef %c) {
  %a = alloca <vscale x 4 x i32>
  store i32 1, ptr %a
  call void @use(ptr %a)
  ret i32 0
}
define i32 @tgt(i1 noundef %c) {
  %a = alloca <vscale x 4 x i32>
  store i32 1, ptr %a
  call void @use(ptr %a)
  br i1 false, label %never, label %out
never:
  call void @llvm.lifetime.start.p0(ptr %a)
  br label %out
out:
  ret i32 0
}
