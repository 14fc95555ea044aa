; expect: refuted
; Of two lanes with one address, the later one wins.
define void @src(ptr %p) {
  %a = insertelement <2 x ptr> poison, ptr %p, i32 0
  %b = insertelement <2 x ptr> %a, ptr %p, i32 1
  call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 1, i8 2>, <2 x ptr> align 1 %b, <2 x i1> splat (i1 true))
  ret void
}
define void @tgt(ptr %p) {
  store i8 1, ptr %p
  ret void
}
