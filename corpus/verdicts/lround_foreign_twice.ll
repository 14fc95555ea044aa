; expect: not-proved
; Out of range, each call may give another result.
define i64 @src(ppc_fp128 noundef %x) {
entry:
  %a = call i64 @llvm.lround.i64.ppcf128(ppc_fp128 %x)
  call void @u(i64 %a)
  ret i64 %a
}
define i64 @tgt(ppc_fp128 noundef %x) {
entry:
  %a = call i64 @llvm.lround.i64.ppcf128(ppc_fp128 %x)
  call void @u(i64 %a)
  %b = call i64 @llvm.lround.i64.ppcf128(ppc_fp128 %x)
  ret i64 %b
}
declare void @u(i64)
