; RUN: exits 1 widen check --llvm --pass instcombine %s | grep -c 'refuted (ub)'
; The structure is loaded at any address. LLVM 22 loads only its first member, with that member's natural alignment.
define i32 @f(ptr %p) {
  %pair = load { i32, i1 }, ptr %p, align 1
  %first = extractvalue { i32, i1 } %pair, 0
  ret i32 %first
}
