; RUN: exits 1 widen check --llvm --pass constraint-elimination %s | grep -c '@f: refuted (value)'
; With nuw the offset is a large unsigned number. LLVM 22 takes it for -1.
define i1 @f(ptr %p) {
  %q = getelementptr nuw i8, ptr %p, i64 -1
  %r = icmp ule ptr %q, %p
  ret i1 %r
}
