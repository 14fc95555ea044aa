; Memory, effects and attributes.
; RUN: exits 1 widen prove %s | FileCheck %s
; RUN: diff <(exits 1 widen prove --json %s | jq .verdict) <(exits 1 widen prove --json --paranoid %s | jq .verdict)
declare void @effect()
declare i8 @get()
declare void @use(i8)
@g = global i8 0
@c = constant [2 x i8] c"ab"

; CHECK: @src_forwarded: proved{{$}}
define i16 @src_forwarded(ptr %p, i16 %x) {
  store i16 %x, ptr %p
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @tgt_forwarded(ptr %p, i16 %x) {
  store i16 %x, ptr %p
  ret i16 %x
}

; CHECK: @src_aliasing: refuted (value){{$}}
define i8 @src_aliasing(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_aliasing(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; CHECK: @src_byte_order: proved{{$}}
define i8 @src_byte_order(ptr %p) {
  store i16 258, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_byte_order(ptr %p) {
  store i16 258, ptr %p
  ret i8 2
}

; CHECK: @src_alignment: refuted (ub){{$}}
define i32 @src_alignment(ptr %p) {
  %r = load i32, ptr %p, align 1
  ret i32 %r
}
define i32 @tgt_alignment(ptr %p) {
  %r = load i32, ptr %p, align 4
  ret i32 %r
}

; CHECK: @src_wider_load: refuted (ub){{$}}
define i8 @src_wider_load(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_wider_load(ptr %p) {
  %w = load i16, ptr %p, align 1
  %r = trunc i16 %w to i8
  ret i8 %r
}

; CHECK: @src_lost_store: refuted (memory){{$}}
define void @src_lost_store() {
  store i8 1, ptr @g
  ret void
}
define void @tgt_lost_store() {
  ret void
}

; CHECK: @src_store_past_call: refuted (memory){{$}}
define void @src_store_past_call() {
  store i8 1, ptr @g
  call void @effect()
  ret void
}
define void @tgt_store_past_call() {
  call void @effect()
  store i8 1, ptr @g
  ret void
}

; CHECK: @src_dropped_volatile: refuted (memory){{$}}
define void @src_dropped_volatile(ptr %p) {
  %x = load volatile i8, ptr %p
  ret void
}
define void @tgt_dropped_volatile(ptr %p) {
  ret void
}

; CHECK: @src_constant: proved{{$}}
define i8 @src_constant() {
  %p = getelementptr i8, ptr @c, i64 1
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_constant() {
  ret i8 98
}

; CHECK: @src_call_argument: refuted (poison){{$}}
define void @src_call_argument(i8 %x) {
  %y = add i8 %x, 1
  call void @use(i8 %y)
  ret void
}
define void @tgt_call_argument(i8 %x) {
  %y = add nuw i8 %x, 1
  call void @use(i8 %y)
  ret void
}

; CHECK: @src_range: proved{{$}}
define i1 @src_range(i8 range(i8 0, 10) %x) {
  %r = icmp ult i8 %x, 10
  ret i1 %r
}
define i1 @tgt_range(i8 range(i8 0, 10) %x) {
  ret i1 true
}

; CHECK: @src_assumed: proved{{$}}
define i8 @src_assumed(i8 %x) {
  %c = icmp ult i8 %x, 16
  call void @llvm.assume(i1 %c)
  %r = and i8 %x, 15
  ret i8 %r
}
define i8 @tgt_assumed(i8 %x) {
  ret i8 %x
}

; CHECK: @src_select_to_branch: refuted (ub){{$}}
define i8 @src_select_to_branch(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
define i8 @tgt_select_to_branch(i1 %c) {
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

; CHECK: @src_switch: proved{{$}}
define i8 @src_switch(i8 %x) {
  switch i8 %x, label %d [ i8 1, label %a i8 2, label %u ]
a:
  ret i8 5
u:
  unreachable
d:
  ret i8 0
}
define i8 @tgt_switch(i8 %x) {
  %c = icmp eq i8 %x, 1
  %r = select i1 %c, i8 5, i8 0
  ret i8 %r
}

; CHECK: @src_lanes: proved{{$}}
define i8 @src_lanes(<2 x i8> %v) {
  %w = bitcast <2 x i8> %v to i16
  %r = trunc i16 %w to i8
  ret i8 %r
}
define i8 @tgt_lanes(<2 x i8> %v) {
  %r = extractelement <2 x i8> %v, i1 false
  ret i8 %r
}

; CHECK: @src_null_by_selection: proved
define void @src_null_by_selection(i1 %c, ptr %p, ptr %q) {
  %r = select i1 %c, ptr %p, ptr null
  store ptr %r, ptr %q
  ret void
}
define void @tgt_null_by_selection(i1 %c, ptr %p, ptr %q) {
  %f = freeze i1 %c
  br i1 %f, label %a, label %b
a:
  store ptr %p, ptr %q
  ret void
b:
  store ptr null, ptr %q
  ret void
}

; The byte that the source should choose lies at an address that it also chooses.
; CHECK: @src_chosen_byte_at_chosen_address: {{proved|unknown}}
define void @src_chosen_byte_at_chosen_address(ptr %p, i64 %i) {
  %j = freeze i64 %i
  %q = getelementptr i8, ptr %p, i64 %j
  %old = load i8, ptr %q, !noundef !{}
  %v = freeze i8 poison
  store i8 %v, ptr %q
  ret void
}
define void @tgt_chosen_byte_at_chosen_address(ptr %p, i64 %i) {
  ret void
}
