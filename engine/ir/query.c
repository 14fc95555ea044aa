// Questions about one instruction.
#include "engine/ir/ir.h"

static bool demands_defined_value(const Function *f, Value v) {
  if (!ir_node(f, v)->spelling.form && !ir_operation(f, v)->attributes)
    return false;
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    if (attributes_demand_defined(ir_slot_attributes(f, v, i)))
      return true;
  return attributes_demand_defined(ir_attributes(f, v));
}

bool ir_is_pure(const Function *f, Value v) {
  const Operation *is = ir_operation(f, v);
  switch (is->op) {
  case OP_FREEZE:
  case OP_ANYEXT:
  case OP_PHI:
  case OP_ALLOCA:
  case OP_LOAD:
  case OP_STORE:
  case OP_ASSUME: return false;
  default:
    return opcode_table[is->op].form != FORM_LEAF && !operation_is_terminator(is) && !opcode_is_division(is->op) &&
           !(is->effects & (EFFECT_TRAPS | EFFECT_ORDERED | EFFECT_CHOOSES)) && !demands_defined_value(f, v);
  }
}

bool ir_is_removable(const Function *f, Value v) {
  const Operation *is = ir_operation(f, v);
  return !operation_is_terminator(is) && is->op != OP_STORE && is->op != OP_ASSUME && !(is->flags & FLAGS_ACCESS) &&
         !(is->effects & EFFECT_ORDERED);
}

UseId ir_address_slot(const Function *f, Value v) {
  if (ir_op(f, v) == OP_STORE)
    return ir_slot(f, v, 1);
  return ir_op(f, v) == OP_LOAD || (ir_operation(f, v)->effects & EFFECT_ACCESSES) ? ir_slot(f, v, 0) : 0;
}

Value ir_phi_incoming(const Function *f, Value phi, Value from) {
  for (uint32_t i = 0; i + 1 < ir_operand_count(f, phi); i += 2)
    if (ir_operand(f, phi, i + 1) == from)
      return ir_operand(f, phi, i);
  return 0;
}

bool ir_is_static_alloca(const Function *f, Value v) {
  return ir_op(f, v) == OP_ALLOCA && ir_block(f, v) == f->blocks.items[0] && ir_is_int_constant(f, ir_operand(f, v, 0));
}
