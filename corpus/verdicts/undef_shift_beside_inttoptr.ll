; expect: not-refuted
; The source can shift by the same undef. The solver excludes its choices only by giving the two pointers other objects.
target triple = "mips64"
define i8 @src(ptr %p, i64 %n) {
entry:
  store i64 0, ptr %p, align 1
  %next = add i64 %n, 1
  %q = inttoptr i64 %next to ptr
  br label %use
use:
  %byte = load i8, ptr %q, align 1
  %any = ashr i64 %n, undef
  store i64 %any, ptr %p, align 1
  ret i8 %byte
}
define i8 @tgt(ptr %p, i64 %n) {
entry:
  store i64 0, ptr %p, align 1
  %sunkaddr = inttoptr i64 %n to ptr
  %sunkaddr1 = getelementptr i8, ptr %sunkaddr, i64 1
  %byte = load i8, ptr %sunkaddr1, align 1
  %any = ashr i64 %n, undef
  store i64 %any, ptr %p, align 1
  ret i8 %byte
}
