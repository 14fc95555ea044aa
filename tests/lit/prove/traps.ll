; Each of these gets a wrong verdict from a naive checker.
; RUN: exits 1 widen prove %s | FileCheck %s
; RUN: diff <(exits 1 widen prove --json %s | jq .verdict) <(exits 1 widen prove --json --paranoid %s | jq .verdict)
declare void @effect()
declare i8 @get()
declare void @use(i8)

; CHECK: @src_merged_freezes: refuted (value){{$}}
define i8 @src_merged_freezes(i8 %x) {
  %a = freeze i8 %x
  %r = sub i8 %a, %a
  ret i8 %r
}
define i8 @tgt_merged_freezes(i8 %x) {
  %a = freeze i8 %x
  %b = freeze i8 %x
  %r = sub i8 %a, %b
  ret i8 %r
}

; CHECK: @src_shared_freeze: proved{{$}}
define i8 @src_shared_freeze(i8 %x) {
  %a = freeze i8 %x
  %b = freeze i8 %x
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_shared_freeze(i8 %x) {
  ret i8 0
}

; CHECK: @src_merged_calls: refuted (memory){{$}}
define i8 @src_merged_calls() {
  %a = call i8 @get()
  %b = call i8 @get()
  %r = sub i8 %a, %b
  ret i8 %r
}
define i8 @tgt_merged_calls() {
  %a = call i8 @get()
  %r = sub i8 %a, %a
  ret i8 %r
}

; CHECK: @src_merged_allocas: refuted (value){{$}}
define i8 @src_merged_allocas() {
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  store i8 2, ptr %b
  %r = load i8, ptr %a
  ret i8 %r
}
define i8 @tgt_merged_allocas() {
  %a = alloca i8
  store i8 1, ptr %a
  store i8 2, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}

; CHECK: @src_cut_at_undef: refuted (undef){{$}}
define i8 @src_cut_at_undef(i8 %a) {
  %x = or i8 %a, undef
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_cut_at_undef(i8 %a) {
  %x = or i8 %a, undef
  %r = add i8 %x, %x
  ret i8 %r
}

; CHECK: @src_fewer_uses_of_undef: proved{{$}}
define i8 @src_fewer_uses_of_undef(i8 %a) {
  %x = or i8 %a, undef
  %r = add i8 %x, %x
  ret i8 %r
}
define i8 @tgt_fewer_uses_of_undef(i8 %a) {
  %x = or i8 %a, undef
  %r = mul i8 %x, 2
  ret i8 %r
}

; CHECK: @src_uninitialized: refuted (undef){{$}}
define i8 @src_uninitialized() {
  %p = alloca i8
  %x = load i8, ptr %p
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt_uninitialized() {
  %p = alloca i8
  %x = load i8, ptr %p
  %r = add i8 %x, %x
  ret i8 %r
}

; CHECK: @src_position: refuted (ub){{$}}
define i8 @src_position(i8 %a, i8 %b) {
  call void @effect()
  %r = udiv i8 %a, %b
  ret i8 %r
}
define i8 @tgt_position(i8 %a, i8 %b) {
  %r = udiv i8 %a, %b
  call void @effect()
  ret i8 %r
}

; CHECK: @src_sunk_division: proved{{$}}
define i8 @src_sunk_division(i8 %a, i8 %b) {
  %r = udiv i8 %a, %b
  call void @effect()
  ret i8 %r
}
define i8 @tgt_sunk_division(i8 %a, i8 %b) {
  call void @effect()
  %r = udiv i8 %a, %b
  ret i8 %r
}

; CHECK: @src_readonly: refuted (ub){{$}}
define i8 @src_readonly(ptr readonly %p) {
  %x = load i8, ptr %p
  ret i8 %x
}
define i8 @tgt_readonly(ptr readonly %p) {
  %x = load i8, ptr %p
  store i8 %x, ptr %p
  ret i8 %x
}

; CHECK: @src_writeonly: unknown{{$}}
define void @src_writeonly(ptr writeonly %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt_writeonly(ptr writeonly %p) {
  %x = load i8, ptr %p
  store i8 1, ptr %p
  ret void
}

; CHECK: @src_noalias: proved{{$}}
define i8 @src_noalias(ptr noalias %p, ptr noalias %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_noalias(ptr noalias %p, ptr noalias %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; CHECK: @src_governed_but_unchanged: proved{{$}}
define i64 @src_governed_but_unchanged(ptr noalias readonly captures(none) %p) {
  %x = load i32, ptr %p
  %y = add nsw i32 %x, 1
  %r = sext i32 %y to i64
  ret i64 %r
}
define i64 @tgt_governed_but_unchanged(ptr noalias readonly captures(none) %p) {
  %x = load i32, ptr %p
  %y = sext i32 %x to i64
  %r = add nsw i64 %y, 1
  ret i64 %r
}

; CHECK: @src_source_may_choose: proved{{$}}
define i8 @src_source_may_choose() {
  %r = freeze i8 poison
  ret i8 %r
}
define i8 @tgt_source_may_choose() {
  ret i8 77
}

; So few bits are chosen that runs try them all. Two draws of the target differ, and so may two of the source.
; CHECK: @src_one_bit_of_undef: proved{{$}}
define i1 @src_one_bit_of_undef(i16 %x) {
  %sum = add i16 9999, %x
  %carry = icmp samesign ult i16 %sum, %x
  %r = or disjoint i1 %carry, undef
  ret i1 %r
}
define i1 @tgt_one_bit_of_undef(i16 %x) {
  %both = call { i16, i1 } @llvm.uadd.with.overflow.i16(i16 9999, i16 %x)
  %carry = extractvalue { i16, i1 } %both, 1
  %r = or disjoint i1 %carry, undef
  ret i1 %r
}

; CHECK: @src_frozen_bit_is_not_undef: refuted (undef){{$}}
define i1 @src_frozen_bit_is_not_undef() {
  %r = freeze i1 undef
  ret i1 %r
}
define i1 @tgt_frozen_bit_is_not_undef() {
  ret i1 undef
}

; CHECK: @src_frozen_is_not_undef: refuted (undef){{$}}
define i8 @src_frozen_is_not_undef() {
  %r = freeze i8 undef
  ret i8 %r
}
define i8 @tgt_frozen_is_not_undef() {
  ret i8 undef
}

; CHECK: @src_provenance: refuted (ub){{$}}
define i8 @src_provenance(ptr %p, i64 %i) {
  %a = ptrtoint ptr %p to i64
  %b = add i64 %a, %i
  %q = inttoptr i64 %b to ptr
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_provenance(ptr %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %r = load i8, ptr %q
  ret i8 %r
}

; CHECK: @src_integer_address: proved{{$}}
define i8 @src_integer_address(ptr %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %r = load i8, ptr %q
  ret i8 %r
}
define i8 @tgt_integer_address(ptr %p, i64 %i) {
  %a = ptrtoint ptr %p to i64
  %b = add i64 %a, %i
  %q = inttoptr i64 %b to ptr
  %r = load i8, ptr %q
  ret i8 %r
}

; The source's undef can match the one lane that is kept, but not two.
; CHECK: @src_undef_in_one_lane: proved{{$}}
define void @src_undef_in_one_lane(<4 x i32> %v, ptr %p, ptr %q) {
  %x = extractelement <4 x i32> %v, i32 2
  %y = add i32 %x, undef
  %z = mul i32 %y, undef
  store i32 %z, ptr %p
  store i32 0, ptr %q
  ret void
}
define void @tgt_undef_in_one_lane(<4 x i32> %v, ptr %p, ptr %q) {
  %y = add <4 x i32> %v, undef
  %z = mul <4 x i32> %y, undef
  %x = extractelement <4 x i32> %z, i32 2
  store i32 %x, ptr %p
  store i32 0, ptr %q
  ret void
}

; CHECK: @src_undef_in_two_lanes: refuted
define i8 @src_undef_in_two_lanes() {
  %x = and i8 undef, 1
  ret i8 %x
}
define i8 @tgt_undef_in_two_lanes() {
  %v = and <4 x i8> undef, splat (i8 1)
  %a = extractelement <4 x i8> %v, i32 1
  %b = extractelement <4 x i8> %v, i32 2
  %x = add i8 %a, %b
  ret i8 %x
}

; A switch on undef is undefined even if no label could match.
; CHECK: @src_switch_default: refuted (ub)
define i8 @src_switch_default() {
  %f = freeze i1 undef
  %k = zext i1 %f to i8
  switch i8 %k, label %d [i8 5, label %z]
d:
  ret i8 0
z:
  ret i8 1
}
define i8 @tgt_switch_default() {
  %k = zext i1 undef to i8
  switch i8 %k, label %d [i8 5, label %z]
d:
  ret i8 0
z:
  ret i8 1
}

; CHECK: @src_wider_switch: proved{{$}}
define i8 @src_wider_switch() {
  %slot = alloca i8
  %k = call i8 @get()
  switch i8 %k, label %d [i8 5, label %z]
d:
  ret i8 0
z:
  ret i8 1
}
define i8 @tgt_wider_switch() {
  %slot = alloca i8
  %k = call i8 @get()
  %w = zext i8 %k to i32
  switch i32 %w, label %d [i32 5, label %z]
d:
  ret i8 0
z:
  ret i8 1
}

; CHECK: @src_needs_poison: refuted (poison)
; CHECK: i8 %x = poison{{$}}
; CHECK-NEXT: i8 %y = 0  (irrelevant)
define i8 @src_needs_poison(i8 %x, i8 %y) {
  ret i8 %y
}
define i8 @tgt_needs_poison(i8 %x, i8 %y) {
  %zero = and i8 %x, 0
  %r = or i8 %y, %zero
  ret i8 %r
}
