// Questions about one instruction.
#include "engine/ir/ir.h"

static bool requires_defined_value(const Function *f, Value v) {
  if (!ir_node(f, v)->spelling.form && !ir_operation(f, v)->attributes)
    return false;
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    if (attributes_require_defined(ir_slot_attributes(f, v, i)))
      return true;
  return attributes_require_defined(ir_attributes(f, v));
}

bool ir_is_pure(const Function *f, Value v) {
  const Operation *operation = ir_operation(f, v);
  switch (operation->op) {
  case OP_FREEZE:
  case OP_ANYEXT:
  case OP_PHI:
  case OP_ALLOCA:
  case OP_LOAD:
  case OP_STORE:
  case OP_ASSUME: return false;
  default:
    return opcode_table[operation->op].form != FORM_LEAF && !operation_is_terminator(operation) &&
           !opcode_is_division(operation->op) &&
           !(operation->effects & (EFFECT_TRAPS | EFFECT_ORDERED | EFFECT_CHOOSES)) && !requires_defined_value(f, v);
  }
}

bool ir_is_removable(const Function *f, Value v) {
  const Operation *operation = ir_operation(f, v);
  return !operation_is_terminator(operation) && operation->op != OP_STORE && operation->op != OP_ASSUME &&
         !(operation->flags & FLAGS_ACCESS) && !(operation->effects & EFFECT_ORDERED);
}

bool ir_needs_its_text(const Function *f, Value v) {
  Form form = opcode_table[ir_op(f, v)].form;
  bool has_printer =
      form == FORM_INTRINSIC || form == FORM_OVERFLOW || form == FORM_THREE_WAY || ir_op(f, v) == OP_ASSUME;
  return ir_op(f, v) == OP_OPAQUE || (ir_node(f, v)->spelling.form && !has_printer);
}

UseId ir_address_slot(const Function *f, Value v) {
  if (ir_op(f, v) == OP_STORE)
    return ir_slot(f, v, 1);
  return ir_op(f, v) == OP_LOAD || (ir_operation(f, v)->effects & EFFECT_ACCESSES) ? ir_slot(f, v, 0) : 0;
}

Type ir_accessed_type(const Function *f, Value v) {
  if (ir_op(f, v) == OP_STORE)
    return ir_type(f, ir_operand(f, v, 0));
  return ir_op(f, v) == OP_LOAD ? load_memory_type(ir_operation(f, v)) : ir_type(f, v);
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

static bool passes_pointer_on(Opcode op) {
  return op == OP_GEP || op == OP_PHI || op == OP_SELECT || op == OP_FREEZE || op == OP_BITCAST;
}

static IdList derived_pointers(const Function *f, Value pointer, Map *derived) {
  IdList found = {0};
  map_add(derived, pointer);
  vec_push(&found, pointer);
  for (uint32_t i = 0; i < found.count; i++)
    IR_EACH_USE (use, f, found.items[i])
      if (passes_pointer_on(ir_op(f, ir_user(f, use))) && map_add(derived, ir_user(f, use)))
        vec_push(&found, ir_user(f, use));
  return found;
}

bool ir_pointer_escapes(const Function *f, Value pointer, Map *derived) {
  IdList found = derived_pointers(f, pointer, derived);
  bool escapes = false;
  VEC_EACH (v, &found) {
    IR_EACH_USE (use, f, *v) {
      Value user = ir_user(f, use);
      escapes |= !passes_pointer_on(ir_op(f, user)) && (ir_op(f, user) == OP_OPAQUE || use != ir_address_slot(f, user));
    }
  }
  vec_free(&found);
  return escapes;
}

bool ir_starts_dead(const Function *f, Value alloca) {
  Map derived = {0};
  IdList found = derived_pointers(f, alloca, &derived);
  bool is_started = false;
  VEC_EACH (v, &found)
    IR_EACH_USE (use, f, *v)
      is_started |= operation_calls(ir_operation(f, ir_user(f, use)), CALL_LIFETIME_START);
  vec_free(&found);
  map_free(&derived);
  return is_started;
}

bool ir_has_trait(const Function *f, unsigned traits) {
  VEC_EACH (node, &f->nodes)
    if (node->state == NODE_PLACED && (attributes_get(ir_pool(f), node->operation.attributes)->traits & traits))
      return true;
  return false;
}

bool ir_has_opcode(const Function *f, Opcode op) {
  VEC_EACH (node, &f->nodes)
    if (node->operation.op == op && node->state != NODE_ERASED)
      return true;
  return false;
}
