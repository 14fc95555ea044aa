// store(op(extractelement v, i), C) becomes store(extractelement(op(v, C), i)), so that the store can take the lane.
// It is right for that lane only, which is enough because each link has one user.
#include "engine/promote/engine.h"

static bool is_simple_constant(const Function *f, Value v) {
  return ir_op(f, v) == OP_CONSTANT || ir_op(f, v) == OP_UNDEF || ir_op(f, v) == OP_POISON;
}

// The other lanes are divided too, and may hold anything.
static bool is_safe_divisor(const Engine *e, Value link) {
  const Function *f = e->f;
  Value divisor = ir_operand(f, link, 1);
  return ir_is_int_constant(f, divisor) && ir_immediate(f, divisor) &&
         (!opcode_is_signed_division(ir_op(f, link)) || ir_signed_immediate(f, divisor) != -1 ||
          PLANTED(e, VECTOR_SDIV));
}

// Adds the links from the extract to a store, and returns the store; or returns 0.
static Value follow_chain(const Engine *e, Value extract, IdList *links) {
  const Function *f = e->f;
  for (Value v = extract, user; (user = ir_sole_user(f, v)) && ir_block(f, user) == ir_block(f, extract); v = user) {
    if (ir_op(f, user) == OP_STORE)
      return links->count ? user : 0;
    if (opcode_table[ir_op(f, user)].form != FORM_BINARY ||
        !is_simple_constant(f, ir_operand(f, user, ir_operand(f, user, 0) == v)))
      break;
    if (opcode_is_division(ir_op(f, user)) && !is_safe_divisor(e, user))
      break;
    vec_push(links, user);
  }
  return 0;
}

static bool pays(const Engine *e, Value extract, const IdList *links) {
  const Function *f = e->f;
  const StoreExtractRule *rule = &e->target.store_extract;
  Type vector = ir_type(f, ir_operand(f, extract, 0));
  if ((f->features & rule->needs_features) != rule->needs_features ||
      !width_in(rule->vector_widths, type_total_bits(vector)) || !width_in(rule->lane_widths, vector.bits) ||
      !ir_is_int_constant(f, ir_operand(f, extract, 1)))
    return false;
  unsigned scalar_cost = rule->extract_cost, vector_cost = rule->fused_cost;
  VEC_EACH (link, links) {
    Opcode op = ir_op(f, *link);
    if (opcode_is_division(op))
      return false;
    bool is_wide_mul = op == OP_MUL && type_total_bits(vector) == 128 && vector.bits > 8;
    scalar_cost += rule->scalar_cost;
    if (opcode_is_shift(op))
      vector_cost += rule->shift_cost;
    else
      vector_cost += is_wide_mul ? rule->wide_mul_cost : rule->vector_cost;
  }
  return scalar_cost > vector_cost;
}

static Value vector_constant(Engine *e, Value scalar, Type vector, Value index, bool is_divisor) {
  Function *f = e->f;
  bool everywhere = is_divisor || ir_op(f, scalar) != OP_CONSTANT || !ir_is_int_constant(f, index);
  Bits lane = PLANTED(e, VECTOR_FIRST_LANE) ? 0 : ir_immediate(f, index); // unsigned, however narrow
  Value lanes[MAX_LANES];
  for (unsigned i = 0; i < vector.lanes; i++)
    lanes[i] = everywhere || i == lane ? scalar : ir_poison(f, type_element(vector));
  return ir_constant(f, operation_of(OP_VECTOR, vector), lanes, vector.lanes);
}

static void rewrite(Engine *e, Value extract, const IdList *links, Value store) {
  Function *f = e->f;
  Txn *txn = &e->txn;
  Value scalar = extract, vector = ir_operand(f, extract, 0);
  Type type = ir_type(f, vector);
  txn_begin_rule(txn, COVER_VECTOR);
  VEC_EACH (link, links) {
    uint32_t chain = ir_operand(f, *link, 1) == scalar;
    Value constant = vector_constant(e, ir_operand(f, *link, !chain), type, ir_operand(f, extract, 1),
                                     opcode_is_division(ir_op(f, *link)));
    txn_set_operand(txn, ir_slot(f, *link, chain), vector);
    txn_set_operand(txn, ir_slot(f, *link, !chain), constant);
    txn_change_type(txn, *link, type);
    scalar = vector = *link;
  }
  txn_set_operand(txn, ir_slot(f, extract, 0), vector);
  txn_move_after(txn, extract, vector);
  txn_set_operand(txn, ir_slot(f, store, 0), extract);
  engine_commit(e, COVER_VECTOR);
}

void drive_extract(Engine *e, Value extract) {
  IdList links = {0};
  Value store = ir_type(e->f, extract).kind == TYPE_INT ? follow_chain(e, extract, &links) : 0;
  if (store && (e->stress || pays(e, extract, &links)))
    rewrite(e, extract, &links, store);
  vec_free(&links);
}
