; Each use of undef is another 128-bit division, 46 in all. Z3's SMT core would fill the memory with them, whatever the budget.
; RUN: (ulimit -d 1000000; /usr/bin/time -f %%M -o %t.kilobytes widen prove --paranoid --budget 400000 %s) | grep -c '@src: proved'
; RUN: test "$(cat %t.kilobytes)" -lt 300000

; Giving up on them is no proof: this target is wrong for one value in 2^128.
; RUN: sed '/^define i32 @tgt/,$s/^  ret i32 0/  %%f = freeze i128 %%v2\n  %%m = mul i128 %%f, 1000003\n  %%e = icmp eq i128 %%m, 987654321\n  %%z = zext i1 %%e to i32\n  ret i32 %%z/' %s > %t.ll
; RUN: exits 3 widen prove --paranoid --budget 400000 %t.ll | grep -c '@src: unknown'
target datalayout = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "armv7-unknown-linux-gnueabihf"

declare void @use128(i128)

define i32 @src(i128 %v2, i48 %v4, ptr %v15, ptr %v35, ptr %v37, i1 %v50, ptr %v54, ptr %v56, ptr %v58) {
b1:
  call void @use128(i128 %v2)
  br label %b6
b6:
  %v7 = phi i48 [ %v4, %b1 ], [ %v9, %b46 ]
  %v9 = add nuw i48 %v7, 1
  br label %b11
b11:
  %v12 = phi i48 [ %v7, %b6 ], [ %v25, %b21 ]
  %v13 = phi i48 [ %v4, %b6 ], [ %v14, %b21 ]
  %v14 = add nuw i48 %v13, 1
  %v17 = getelementptr i8, ptr %v15, i32 -168
  %v19 = icmp ugt i48 %v14, 151
  br i1 %v19, label %b21, label %b61
b21:
  %v23 = shl nsw i1 %v19, undef
  %v25 = sub nuw i48 %v13, undef
  %v27 = icmp ult i48 %v14, 10
  br i1 %v27, label %b11, label %b29
b29:
  %v30 = zext i48 %v25 to i64
  %v32 = icmp ne i48 %v25, poison
  %v33 = sext i64 %v30 to i128
  %v34 = udiv exact i128 %v33, %v2
  %v36 = load i32, ptr %v35, align 1
  %v38 = load i32, ptr %v37, align 1
  switch i1 %v32, label %b42 [ i1 true, label %b46 i1 false, label %b46 ]
b42:
  br i1 %v32, label %b61, label %b44
b44:
  br label %b46
b46:
  %v47 = icmp ult i48 %v9, 10
  br i1 %v47, label %b6, label %b49
b49:
  br i1 %v50, label %b61, label %b52
b52:
  %v53 = load i32, ptr %v17, align 1
  store i48 %v12, ptr %v54, align 1
  store i1 %v23, ptr %v56, align 1
  store i128 %v34, ptr %v58, align 1
  ret i32 %v53
b61:
  ret i32 0
}

define i32 @tgt(i128 %v2, i48 %v4, ptr %v15, ptr %v35, ptr %v37, i1 %v50, ptr %v54, ptr %v56, ptr %v58) {
b1:
  call void @use128(i128 %v2)
  br label %b6
b6:
  %v7 = phi i48 [ %v4, %b1 ], [ %v9, %b46 ]
  %v9 = add nuw i48 %v7, 1
  br label %b11
b11:
  %v12 = phi i48 [ %v7, %b6 ], [ %v25, %b21 ]
  %v13 = phi i48 [ %v4, %b6 ], [ %v14, %b21 ]
  %v14 = add nuw i48 %v13, 1
  %v17 = getelementptr i8, ptr %v15, i32 -168
  %v19 = icmp ugt i48 %v14, 151
  br i1 %v19, label %b21, label %b61
b21:
  %v23 = shl nsw i1 %v19, undef
  %v25 = sub nuw i48 %v13, undef
  %v27 = icmp ult i48 %v14, 10
  br i1 %v27, label %b11, label %b29
b29:
  %v30 = zext i48 %v25 to i64
  %v32 = icmp ne i48 %v25, poison
  %v33 = sext i64 %v30 to i128
  %v34 = udiv exact i128 %v33, %v2
  %v36 = load i32, ptr %v35, align 1
  %v38 = load i32, ptr %v37, align 1
  switch i1 %v32, label %b42 [ i1 true, label %b46 i1 false, label %b46 ]
b42:
  br i1 %v32, label %b61, label %b44
b44:
  br label %b46
b46:
  %v47 = icmp ult i48 %v9, 10
  br i1 %v47, label %b6, label %b49
b49:
  br i1 %v50, label %b61, label %b52
b52:
  %v53 = load i32, ptr %v17, align 1
  store i48 %v12, ptr %v54, align 1
  store i1 %v23, ptr %v56, align 1
  store i128 %v34, ptr %v58, align 1
  ret i32 %v53
b61:
  ret i32 0
}
