// The phis of the source that are never negative, unless they are poison. Each is taken to be so until something that
// it is made from is not, which leaves an inductive set. InstCombine relies on this of nearly every counter.
#include "smt/lockstep/simulation.h"

static bool keeps_sign(const Function *f, Value v, const bool *natural) {
  uint32_t count = ir_operand_count(f, v);
  bool first = count && natural[ir_operand(f, v, 0)], second = count > 1 && natural[ir_operand(f, v, 1)], all = true;
  switch (ir_op(f, v)) {
  case OP_CONSTANT: return !bits_negative(ir_immediate(f, v), ir_bits(f, v));
  case OP_ZEXT: return true;
  case OP_SEXT:
  case OP_ASHR:
  case OP_LSHR: return first;
  case OP_AND: return first || second;
  case OP_OR:
  case OP_XOR: return first && second;
  case OP_ADD:
  case OP_MUL: return first && second && (ir_flags(f, v) & FLAG_NSW);
  case OP_SHL: return first && (ir_flags(f, v) & FLAG_NSW);
  case OP_SELECT: return second && natural[ir_operand(f, v, 2)];
  case OP_PHI:
    for (uint32_t i = 0; i < count; i += 2)
      all = all && natural[ir_operand(f, v, i)];
    return all;
  default: return false;
  }
}

void find_natural_phis(const Function *f, Map *phis) {
  bool *natural = NEW(bool, f->nodes.count);
  IdList pending = {0};
  for (Value v = 1; v < f->nodes.count; v++) {
    natural[v] = type_is_scalar_int(ir_type(f, v)) && ir_bits(f, v) > 1 &&
                 (ir_is_placed(f, v) || (ir_op(f, v) == OP_CONSTANT && keeps_sign(f, v, natural)));
    vec_push(&pending, v);
  }
  while (pending.count) {
    Value v = vec_pop(&pending);
    if (!natural[v] || keeps_sign(f, v, natural))
      continue;
    natural[v] = false;
    IR_EACH_USE (use, f, v)
      vec_push(&pending, ir_user(f, use));
  }
  for (Value v = 1; v < f->nodes.count; v++)
    if (natural[v] && ir_op(f, v) == OP_PHI)
      map_add(phis, v);
  vec_free(&pending);
  free(natural);
}
