target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @src(i32 %a, i32 %b) {
entry:
  %above = icmp sgt i32 %a, %b
  br i1 %above, label %done, label %rest

rest:
  %same = icmp eq i32 %a, %b
  %r = select i1 %same, i1 %same, i1 false
  ret i1 %r

done:
  ret i1 false
}

define i1 @tgt(i32 %a, i32 %b) {
entry:
  %above = icmp sgt i32 %a, %b
  br i1 %above, label %done, label %rest

rest:
  %same = icmp slt i32 %a, %b
  %r = select i1 %same, i1 false, i1 %same
  ret i1 %r

done:
  ret i1 false
}
