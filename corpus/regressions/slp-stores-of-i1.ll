; RUN: exits 1 widen check --llvm --pass slp-vectorizer --arg=-slp-min-reg-size=1 --arg=-slp-min-tree-size=0 --arg=-slp-threshold=0 %s | grep -c '@f: failed (crash)'
; LLVM 22 crashes on the two stores.
target triple = "bpf"

define void @f(ptr %p, i1 %c) {
  %q = getelementptr i1, ptr %p, i64 1
  store i1 %c, ptr %p
  store i1 %c, ptr %q
  ret void
}
