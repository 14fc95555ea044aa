#include "engine/ir/verify.h"

#include "engine/ir/print.h"

static Type operand_type(const Function *f, Value v, uint32_t index) { return ir_type(f, ir_operand(f, v, index)); }

static bool operands_have_type(const Function *f, Value v, uint32_t first, uint32_t step, Type type) {
  for (uint32_t i = first; i < ir_operand_count(f, v); i += step)
    if (!type_equal(operand_type(f, v, i), type))
      return false;
  return true;
}

static bool cast_well_typed(Opcode op, Type from, Type to) {
  bool integers = from.kind == TYPE_INT && to.kind == TYPE_INT && from.lanes == to.lanes;
  switch (op) {
  case OP_TRUNC: return integers && from.bits > to.bits;
  case OP_PTRTOINT: return from.kind == TYPE_PTR && type_equal(to, type_with_bits(from, to.bits));
  case OP_INTTOPTR: return to.kind == TYPE_PTR && type_equal(from, type_with_bits(to, from.bits));
  case OP_BITCAST:
    return (from.kind == TYPE_PTR) == (to.kind == TYPE_PTR) && type_total_bits(from) == type_total_bits(to);
  default: return integers && from.bits < to.bits;
  }
}

static bool gep_well_typed(const Function *f, Value v) {
  uint32_t count = ir_operand_count(f, v), lanes = 0;
  if (!count || ir_type(f, v).kind != TYPE_PTR ||
      !type_equal(type_element(operand_type(f, v, 0)), type_element(ir_type(f, v))) ||
      pool_size(ir_pool(f), ir_operation(f, v)->detail) != (count - 1) * sizeof(GepStep))
    return false;
  for (uint32_t i = 0; i < count; i++) {
    Type type = operand_type(f, v, i);
    lanes |= type.lanes;
    if ((type.lanes && type.lanes != ir_type(f, v).lanes) || (i && type.kind != TYPE_INT) ||
        (i && gep_steps(ir_pool(f), ir_operation(f, v))[i - 1].is_field && !ir_is_constant(f, ir_operand(f, v, i))))
      return false;
  }
  return lanes == ir_type(f, v).lanes;
}

static bool is_member(const Function *f, Value v, Type aggregate, Type member) {
  bool fits = aggregate.kind == TYPE_AGGREGATE && ir_index(f, v) + type_scalars(member) <= type_scalars(aggregate);
  for (unsigned i = 0; fits && i < type_scalars(member); i++)
    fits = type_equal(type_scalar(ir_pool(f), aggregate, ir_index(f, v) + i), type_scalar(ir_pool(f), member, i));
  return fits;
}

static bool float_well_typed(const Function *f, Value v) {
  Type from = operand_type(f, v, 0), to = ir_type(f, v);
  if (from.lanes != to.lanes || !operands_have_type(f, v, 1, 1, from))
    return false;
  switch (ir_op(f, v)) {
  case OP_UITOFP:
  case OP_SITOFP: return from.kind == TYPE_INT && to.kind == TYPE_FLOAT;
  case OP_FCMP:
  case OP_IS_FPCLASS:
  case OP_FPTOUI:
  case OP_FPTOSI: return from.kind == TYPE_FLOAT && to.kind == TYPE_INT;
  case OP_FPEXT:
  case OP_FPTRUNC: return from.kind == TYPE_FLOAT && to.kind == TYPE_FLOAT;
  default: return from.kind == TYPE_FLOAT && type_equal(from, to);
  }
}

static bool switch_well_typed(const Function *f, Value v) {
  uint32_t count = ir_operand_count(f, v);
  if (count < 2 || count % 2 || !type_is_scalar_int(operand_type(f, v, 0)))
    return false;
  for (uint32_t i = 2; i < count; i += 2)
    if (!ir_is_int_constant(f, ir_operand(f, v, i)))
      return false;
  return operands_have_type(f, v, 0, 2, operand_type(f, v, 0)) &&
         operands_have_type(f, v, 1, 2, (Type){.kind = TYPE_LABEL});
}

static bool other_well_typed(const Function *f, Value v) {
  const Operation *operation = ir_operation(f, v);
  const Type label = {.kind = TYPE_LABEL}, type = operation->type;
  uint32_t count = ir_operand_count(f, v);
  Type first = count ? operand_type(f, v, 0) : (Type){0};
  switch (operation->op) {
  case OP_VECTOR: return count == type.lanes && operands_have_type(f, v, 0, 1, type_element(type));
  case OP_ICMP:
    return (first.kind == TYPE_INT || first.kind == TYPE_PTR) && operands_have_type(f, v, 1, 1, first) &&
           type_equal(type, type_with_bits(first, 1));
  case OP_SELECT:
    return (type_equal(first, type_int(1)) || type_equal(first, type_with_bits(type, 1))) &&
           operands_have_type(f, v, 1, 1, type);
  case OP_FREEZE: return type_equal(first, type);
  case OP_PHI: return count % 2 == 0 && operands_have_type(f, v, 0, 2, type) && operands_have_type(f, v, 1, 2, label);
  case OP_GEP: return gep_well_typed(f, v);
  case OP_ALLOCA: return type_is_scalar_int(first) && type.kind == TYPE_PTR;
  case OP_LOAD:
    return type_is_scalar_pointer(first) && type_scalars(type) &&
           (!operation->variant || (type_is_scalar_int(type) && operation->immediate < type.bits));
  case OP_STORE: return type_scalars(first) && type_is_scalar_pointer(operand_type(f, v, 1));
  case OP_EXTRACTELEMENT:
    return first.lanes && type_equal(type, type_element(first)) && type_is_scalar_int(operand_type(f, v, 1));
  case OP_INSERTELEMENT:
    return type.lanes && type_equal(type, first) && type_equal(operand_type(f, v, 1), type_element(type)) &&
           type_is_scalar_int(operand_type(f, v, 2));
  case OP_SHUFFLEVECTOR:
    return first.lanes && operands_have_type(f, v, 1, 1, first) &&
           type_equal(type_element(type), type_element(first)) &&
           pool_size(ir_pool(f), operation->detail) == type.lanes * sizeof(int32_t);
  case OP_EXTRACTVALUE: return is_member(f, v, first, type);
  case OP_INSERTVALUE: return type_equal(first, type) && is_member(f, v, first, operand_type(f, v, 1));
  case OP_PTRMASK: return type_equal(first, type) && operand_type(f, v, 1).kind == TYPE_INT;
  case OP_EXPECT: return operands_have_type(f, v, 0, 1, type);
  case OP_ASSUME: return type_equal(first, type_int(1));
  case OP_RET: return count <= 1 && type_equal(first, f->return_type);
  case OP_JUMP: return type_equal(first, label);
  case OP_BRANCH: return type_equal(first, type_int(1)) && operands_have_type(f, v, 1, 1, label);
  case OP_SWITCH: return switch_well_typed(f, v);
  case OP_INDIRECTBR:
    return count % 2 && first.kind == TYPE_PTR && operands_have_type(f, v, 1, 2, first) &&
           operands_have_type(f, v, 2, 2, label);
  default: return true;
  }
}

static bool ir_well_typed(const Function *f, Value v) {
  const Operation *operation = ir_operation(f, v);
  const OpcodeInfo *info = &opcode_table[operation->op];
  if (info->operand_count != VARIADIC && ir_operand_count(f, v) != (uint32_t)info->operand_count)
    return false;
  bool yields_nothing = operation->op == OP_STORE || operation->op == OP_ASSUME ||
                        (operation->op != OP_OPAQUE && operation_is_terminator(operation));
  if (yields_nothing && operation->type.kind != TYPE_VOID)
    return false;
  bool uniform = operation->type.kind == TYPE_INT && operands_have_type(f, v, 0, 1, operation->type);
  switch (info->form) {
  case FORM_BINARY: return uniform;
  case FORM_INTRINSIC: return uniform && (operation->op != OP_BSWAP || operation->type.bits % 16 == 0);
  case FORM_IN_REGISTER: return uniform && operation->immediate && operation->immediate < operation->type.bits;
  case FORM_CAST: return cast_well_typed(operation->op, operand_type(f, v, 0), operation->type);
  case FORM_OVERFLOW:
    return operand_type(f, v, 0).kind == TYPE_INT && operands_have_type(f, v, 1, 1, operand_type(f, v, 0)) &&
           type_equal(operation->type, type_overflow_pair(ir_pool(f), operand_type(f, v, 0)));
  case FORM_FLOAT: return float_well_typed(f, v);
  case FORM_PACKED:
    return ir_type(f, v).lanes && type_equal(ir_type(f, v), ir_type(f, ir_operand(f, v, 0))) &&
           ir_type(f, ir_operand(f, v, 1)).kind == TYPE_INT;
  case FORM_REDUCTION:
    return operand_type(f, v, 0).lanes && type_equal(type_element(operand_type(f, v, 0)), operation->type);
  case FORM_THREE_WAY:
    return operation->type.kind == TYPE_INT && operation->type.bits > 1 &&
           operands_have_type(f, v, 0, 1, type_with_bits(operation->type, operand_type(f, v, 0).bits));
  default: return other_well_typed(f, v);
  }
}

static bool malformed(const Function *f, Value v, const char *problem, Error *error) {
  Buffer name = {0};
  ir_print_name(&name, f, v);
  error_format(error, "%s (%s): %s", buffer_string(&name), opcode_table[ir_op(f, v)].spelling, problem);
  vec_free(&name);
  return false;
}

static bool use_is_linked(const Function *f, UseId slot) {
  const Use *use = ir_use(f, slot);
  const Node *value = ir_node(f, use->value);
  return (use->previous ? ir_use(f, use->previous)->next == slot && ir_use(f, use->previous)->value == use->value
                        : value->first_use == slot) &&
         (use->next ? ir_use(f, use->next)->previous == slot : value->last_use == slot);
}

static bool phi_matches_edges(const Cfg *cfg, Value phi) {
  const Function *f = cfg->function;
  const IdList *predecessors = &cfg_block(cfg, ir_block(f, phi))->predecessors;
  if (ir_operand_count(f, phi) != 2 * predecessors->count)
    return false;
  Map incoming = {0};
  bool matches = true;
  for (uint32_t i = 0; i < ir_operand_count(f, phi); i += 2) {
    Value earlier = map_get(&incoming, ir_operand(f, phi, i + 1));
    matches &= !earlier || earlier == ir_operand(f, phi, i);
    map_put(&incoming, ir_operand(f, phi, i + 1), ir_operand(f, phi, i));
  }
  VEC_EACH (from, predecessors)
    matches &= map_get(&incoming, *from) != 0;
  map_free(&incoming);
  return matches;
}

bool ir_verify_instruction(const Cfg *cfg, Value v, Error *error) {
  const Function *f = cfg->function;
  const Node *node = ir_node(f, v);
  if (ir_next(f, node->previous) != v || ir_previous(f, node->next) != v || ir_block(f, node->previous) != node->block)
    return malformed(f, v, "not linked into its block", error);
  if (operation_is_terminator(&node->operation) != (node->next == node->block))
    return malformed(f, v, "a block must end in its only terminator", error);
  if (node->operation.flags & ~opcode_table[node->operation.op].allowed_flags)
    return malformed(f, v, "has a flag that its opcode does not take", error);
  for (uint32_t i = 0; i < node->operand_count; i++)
    if (!ir_operand(f, v, i) || !use_is_linked(f, node->operands + i))
      return malformed(f, v, "an operand is missing from its use list", error);
  for (uint32_t i = 0; i < node->operand_count; i++)
    if (operand_type(f, v, i).kind == TYPE_LABEL && ir_op(f, ir_operand(f, v, i)) != OP_BLOCK)
      return malformed(f, v, "a label is not a block", error);
  if (!ir_well_typed(f, v))
    return malformed(f, v, "its operand and result types do not agree", error);
  for (uint32_t i = 0; i < node->operand_count; i++)
    if (!cfg_dominates_use(cfg, ir_operand(f, v, i), node->operands + i))
      return malformed(f, v, "an operand does not dominate its use", error);
  if (node->operation.op != OP_PHI)
    return true;
  if (node->previous != node->block && ir_op(f, node->previous) != OP_PHI)
    return malformed(f, v, "a phi must be at the top of its block", error);
  return phi_matches_edges(cfg, v) || malformed(f, v, "its entries do not match the block's predecessors", error);
}

static bool verify_use_list(const Function *f, Value v, Error *error) {
  uint32_t count = 0;
  IR_EACH_USE (use, f, v)
    if (ir_use(f, use)->value != v || ir_node(f, ir_user(f, use))->state == NODE_ERASED || ++count > f->uses.count)
      return malformed(f, v, "its use list names a slot that does not use it", error);
  return count == ir_use_count(f, v) || malformed(f, v, "its use count is wrong", error);
}

static bool verify_with(const Cfg *cfg, Error *error) {
  const Function *f = cfg->function;
  if (cfg_block(cfg, f->blocks.items[0])->predecessors.count)
    return fail(error, "the entry block has a predecessor");
  VEC_EACH (block, &f->blocks)
    if (ir_next(f, *block) == *block)
      return malformed(f, *block, "is empty", error);
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!verify_use_list(f, v, error) || (ir_is_placed(f, v) && !ir_verify_instruction(cfg, v, error)))
      return false;
  }
  return true;
}

bool ir_verify(const Function *f, Error *error) {
  if (!f->blocks.count)
    return fail(error, "the function has no block");
  Cfg cfg;
  cfg_build(&cfg, f);
  bool valid = verify_with(&cfg, error);
  cfg_free(&cfg);
  return valid;
}
