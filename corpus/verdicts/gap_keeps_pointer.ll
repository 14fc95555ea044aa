; expect: not-refuted
; the padding is left holding a noundef pointer
target datalayout="i128:128"
define void @src(ptr noundef %p,ptr %q)  {
  %g=getelementptr i8,ptr %q,i64 8
  store ptr %p,ptr %g
  store {i8,i128} zeroinitializer,ptr %q,align 16
  ret void
}
define void @tgt(ptr noundef %p,ptr %q)  {
  %g=getelementptr i8,ptr %q,i64 8
  store ptr %p,ptr %g
  store i64 0,ptr %q
  %h=getelementptr i8,ptr %q,i64 16
  store i128 0,ptr %h
  ret void
}
