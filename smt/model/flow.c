#include "smt/model/flow.h"

// Whether the result is based on that operand, and on no other but its like.
static bool passes_on(const Function *f, Value v, uint32_t index) {
  switch (ir_op(f, v)) {
  case OP_GEP:
  case OP_PTRMASK: return index == 0;
  case OP_PHI: return index % 2 == 0;
  case OP_SELECT: return index != 0;
  case OP_BITCAST: return true;
  default: return false;
  }
}

// An alloca that only ever holds one whole pointer, as a variable does before SROA. What is stored to it goes to its
// loads, and nowhere else.
static bool is_pointer_variable(const Function *f, Value v) {
  if (ir_op(f, v) != OP_ALLOCA)
    return false;
  IR_EACH_USE (use, f, v) {
    Value user = ir_user(f, use);
    const Operation *operation = ir_operation(f, user);
    bool is_plain = operation->op != OP_OPAQUE && use == ir_address_slot(f, user) && !operation->flags &&
                    type_is_default_pointer(ir_accessed_type(f, user));
    if (!is_plain && !operation_calls(operation, CALL_LIFETIME_START) && !operation_calls(operation, CALL_LIFETIME_END))
      return false;
  }
  return true;
}

static void visit(IdList *pending, Map *seen, Value v) {
  if (map_add(seen, v))
    vec_push(pending, v);
}

// Visits the variable's loads, or else the values that are stored to it.
static void visit_variable(const Function *f, Value variable, Opcode op, IdList *pending, Map *seen) {
  IR_EACH_USE (use, f, variable)
    if (ir_op(f, ir_user(f, use)) == op)
      visit(pending, seen, op == OP_LOAD ? ir_user(f, use) : ir_operand(f, ir_user(f, use), 0));
}

static bool is_null_test(const Function *f, Value comparison, uint32_t index) {
  Value other = ir_operand(f, comparison, 1 - index);
  Predicate predicate = ir_operation(f, comparison)->variant;
  return (predicate == CMP_EQ || predicate == CMP_NE) && !ir_flags(f, comparison) && ir_op(f, other) == OP_CONSTANT &&
         !ir_immediate(f, other);
}

// Returns whether the user's result may be based on the pointer.
static bool note_use(const Function *f, Flow *flow, UseId use, bool is_root) {
  Value user = ir_user(f, use);
  uint32_t index = ir_slot_index(f, use);
  if (passes_on(f, user, index) || ir_op(f, user) == OP_FREEZE)
    return true;
  if (ir_op(f, user) == OP_OPAQUE) {
    Captures captures = operand_captures(f, user, index);
    flow->access_kinds |= operand_access_kinds(f, user, index);
    flow->captures.other |= captures.other;
    if (ir_type(f, user).kind == TYPE_PTR)
      return captures.returned != 0;
    flow->captures.other |= type_scalars(ir_type(f, user)) ? captures.returned : 0;
  } else if (use == ir_address_slot(f, user)) {
    flow->access_kinds |= ir_op(f, user) == OP_LOAD ? MAY_READ : MAY_WRITE;
    flow->captures.other |= ir_flags(f, user) & FLAG_VOLATILE ? CAPTURES_ADDRESS : 0;
  } else if (ir_op(f, user) == OP_ICMP) {
    // Whether some step from it is null can tell its whole address.
    flow->captures.other |= is_root && is_null_test(f, user, index) ? CAPTURES_NULLNESS : CAPTURES_ADDRESS;
  } else {
    *(ir_op(f, user) == OP_RET ? &flow->captures.returned : &flow->captures.other) = CAPTURES_ALL;
  }
  return false;
}

Flow flow_of(const Function *f, Value root) {
  Flow flow = {0};
  IdList pending = {0};
  visit(&pending, &flow.derived, root);
  while (pending.count) {
    Value v = vec_pop(&pending);
    IR_EACH_USE (use, f, v) {
      Value user = ir_user(f, use);
      if (!ir_is_placed(f, user))
        continue;
      if (ir_op(f, user) == OP_STORE && use != ir_address_slot(f, user) &&
          is_pointer_variable(f, ir_operand(f, user, 1)))
        visit_variable(f, ir_operand(f, user, 1), OP_LOAD, &pending, &flow.derived);
      else if (note_use(f, &flow, use, v == root))
        visit(&pending, &flow.derived, user);
    }
  }
  vec_free(&pending);
  if (flow_escapes(&flow))
    flow.access_kinds = MAY_ACCESS;
  return flow;
}

bool flow_is_out_of_reach(const Function *f, const Flow *flow, Value event, unsigned access_kinds) {
  if (flow->captures.other & ~(unsigned)CAPTURES_NULLNESS)
    return false;
  for (uint32_t i = 0; i < ir_operand_count(f, event); i++)
    if (map_get(&flow->derived, ir_operand(f, event, i)) &&
        (ir_op(f, event) != OP_OPAQUE || (operand_access_kinds(f, event, i) & access_kinds)))
      return false;
  return true;
}

IdList pointer_roots(const Function *f, Value pointer) {
  IdList roots = {0}, pending = {0};
  Map seen = {0};
  visit(&pending, &seen, pointer);
  while (pending.count) {
    Value v = vec_pop(&pending);
    bool is_root = ir_op(f, v) != OP_LOAD || !is_pointer_variable(f, ir_operand(f, v, 0));
    if (!is_root)
      visit_variable(f, ir_operand(f, v, 0), OP_STORE, &pending, &seen);
    for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
      if (!passes_on(f, v, i))
        continue;
      is_root = false;
      visit(&pending, &seen, ir_operand(f, v, i));
    }
    if (is_root)
      vec_push(&roots, v);
  }
  vec_free(&pending);
  map_free(&seen);
  return roots;
}

Value pointer_only_root(const Function *f, Value pointer) {
  IdList roots = pointer_roots(f, pointer);
  Value only = roots.count == 1 ? roots.items[0] : 0;
  vec_free(&roots);
  return only;
}

bool root_is_identified(const Function *f, Value root) {
  Opcode op = ir_op(f, root);
  return op == OP_ARGUMENT || op == OP_ALLOCA || op == OP_GLOBAL || op == OP_POISON ||
         (op == OP_CONSTANT && !ir_immediate(f, root));
}

// Once its address is known, an integer may stand for it.
bool pointer_may_be_based_on(const Function *f, Value pointer, const Flow *flow) {
  bool may = map_get(&flow->derived, pointer);
  if (may || !(flow->captures.other & ~(unsigned)CAPTURES_NULLNESS))
    return may;
  IdList roots = pointer_roots(f, pointer);
  VEC_EACH (root, &roots)
    may |= !root_is_identified(f, *root);
  vec_free(&roots);
  return may;
}
