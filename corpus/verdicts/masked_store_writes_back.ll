; expect: not-proved
; Writing back a lane that is off could race with another thread.
define void @src(ptr dereferenceable(2) %p, <2 x i8> %v) {
  %o = load <2 x i8>, ptr %p, align 1
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr align 1 %p, <2 x i1> <i1 true, i1 false>)
  ret void
}
define void @tgt(ptr dereferenceable(2) %p, <2 x i8> %v) {
  %o = load <2 x i8>, ptr %p, align 1
  %n = shufflevector <2 x i8> %v, <2 x i8> %o, <2 x i32> <i32 0, i32 3>
  store <2 x i8> %n, ptr %p, align 1
  ret void
}
