#include "smt/model/frame.h"

#include "smt/model/flow.h"

static bool may_come_before(const Function *f, Value earlier, Value later) {
  bool may = ir_block(f, earlier) == ir_block(f, later) && ir_comes_before(f, earlier, later);
  IdList pending = {0};
  Map seen = {0};
  vec_push(&pending, ir_block(f, earlier));
  while (pending.count && !may) {
    Value last = ir_terminator(f, vec_pop(&pending));
    for (uint32_t i = 0; i < ir_operand_count(f, last); i++) {
      Value next = ir_operand(f, last, i);
      may |= next == ir_block(f, later);
      if (ir_op(f, next) == OP_BLOCK && map_add(&seen, next))
        vec_push(&pending, next);
    }
  }
  vec_free(&pending);
  map_free(&seen);
  return may;
}

// Whether the pointer gets somewhere that its flow does not follow.
static bool lets_escape(const Function *f, UseId use, const Flow *flow) {
  Value user = ir_user(f, use);
  if (ir_op(f, user) != OP_OPAQUE)
    return (use != ir_address_slot(f, user) || (ir_flags(f, user) & FLAG_VOLATILE)) && ir_op(f, user) != OP_ICMP &&
           (!map_get(&flow->derived, user) || ir_type(f, user).kind != TYPE_PTR);
  Captures captures = operand_captures(f, user, ir_slot_index(f, use));
  return (captures.other & ~(unsigned)CAPTURES_NULLNESS) ||
         (captures.returned && type_scalars(ir_type(f, user)) && !map_get(&flow->derived, user));
}

static bool may_be_reached(const Function *f, Value object, Value call) {
  Flow flow = flow_of(f, object);
  bool may = false;
  for (Value v = 1; v < f->nodes.count && !may; v++) {
    if (!map_get(&flow.derived, v))
      continue;
    IR_EACH_USE (use, f, v) {
      Value user = ir_user(f, use);
      may = may || user == call ||
            (ir_is_placed(f, user) && lets_escape(f, use, &flow) && may_come_before(f, user, call));
    }
  }
  flow_free(&flow);
  return may;
}

// That includes an alloca that is not modelled.
static bool is_in_frame(const Function *f, Value v) {
  if (ir_op(f, v) == OP_ARGUMENT)
    return ir_attributes(f, v)->traits & COPIES;
  return ir_is_placed(f, v) &&
         (ir_op(f, v) == OP_ALLOCA ||
          (ir_op(f, v) == OP_OPAQUE && starts_with(ir_text(f, ir_operation(f, v)->detail), "alloca ")));
}

static bool shows_frame(const Function *f, Value v) {
  return ir_is_placed(f, v) && ir_op(f, v) == OP_OPAQUE && looks_at_frame(ir_text(f, ir_operation(f, v)->detail));
}

// The variable arguments and the stack pointer are in the frame too. After a second return, anything may come first.
bool frame_is_out_of_reach(const Function *f, Value call) {
  if (f->variadic || ir_has_trait(f, CONTROL_DEPENDENT))
    return false;
  for (Value v = 1; v < f->nodes.count; v++)
    if (shows_frame(f, v) || (is_in_frame(f, v) && may_be_reached(f, v, call)))
      return false;
  return true;
}
