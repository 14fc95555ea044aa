; Loops are proved by induction where they correspond. Otherwise they are only bounded.
; RUN: exits 1 widen prove %s | FileCheck %s

; CHECK: @src_widened_counter: proved{{$}}
define i32 @src_widened_counter(ptr %p, i32 %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %w = sext i32 %i to i64
  %q = getelementptr i8, ptr %p, i64 %w
  store i8 0, ptr %q
  %j = add nsw i32 %i, 1
  %c = icmp slt i32 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i32 %j
}
define i32 @tgt_widened_counter(ptr %p, i32 %n) {
entry:
  br label %l
l:
  %i = phi i64 [ 0, %entry ], [ %j, %l ]
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %q
  %j = add nsw i64 %i, 1
  %m = sext i32 %n to i64
  %c = icmp slt i64 %j, %m
  br i1 %c, label %l, label %e
e:
  %r = trunc i64 %j to i32
  ret i32 %r
}

; CHECK: @src_unsigned_counter: proved{{$}}
define i8 @src_unsigned_counter(i8 %n) {
entry:
  br label %l
l:
  %i = phi i8 [ 0, %entry ], [ %j, %l ]
  %j = add nuw i8 %i, 1
  %c = icmp ult i8 %j, %n
  br i1 %c, label %l, label %e
e:
  ret i8 %j
}
define i8 @tgt_unsigned_counter(i8 %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %j = add nuw i32 %i, 1
  %m = zext i8 %n to i32
  %c = icmp ult i32 %j, %m
  br i1 %c, label %l, label %e
e:
  %r = trunc i32 %j to i8
  ret i8 %r
}

; CHECK: @src_closed_form: proved{{$}}
define i32 @src_closed_form(i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %l, label %e
e:
  ret i32 %i
}
define i32 @tgt_closed_form(i32 noundef %n) {
  ret i32 %n
}

; CHECK: @src_wrong_late: bounded{{$}}
define i32 @src_wrong_late(i32 %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %l, label %e
e:
  ret i32 %i
}
define i32 @tgt_wrong_late(i32 %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %l, label %e
e:
  %r = and i32 %i, 16777215
  ret i32 %r
}

; CHECK: @src_wrong_early: refuted (value){{$}}
define i32 @src_wrong_early(i32 %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %l, label %e
e:
  ret i32 %i
}
define i32 @tgt_wrong_early(i32 %n) {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %l, label %e
e:
  %r = and i32 %i, 1
  ret i32 %r
}

; CHECK: @src_never_ends: refuted (termination){{$}}
define i32 @src_never_ends() {
  ret i32 0
}
define i32 @tgt_never_ends() {
entry:
  br label %l
l:
  br label %l
}

; CHECK: @src_short: proved{{$}}
define i32 @src_short() {
entry:
  br label %l
l:
  %i = phi i32 [ 0, %entry ], [ %j, %l ]
  %j = add i32 %i, 1
  %c = icmp ult i32 %j, 3
  br i1 %c, label %l, label %e
e:
  ret i32 %j
}
define i32 @tgt_short() {
  ret i32 3
}
