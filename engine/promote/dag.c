// Rules D1 to D4: an operation at a type that the target finds undesirable is done at a wider one.
// The new high bits are arbitrary, so no flag survives.
#include "engine/promote/engine.h"

static Value build_wide(Engine *e, Opcode op, Value left, Value right, unsigned narrow_bits, Value before) {
  Operation operation = {.op = (uint16_t)op, .type = type_int(e->target.dag.promoted_bits), .immediate = narrow_bits};
  return txn_build(&e->txn, operation, (Value[]){left, right}, right ? 2 : 1, before, "promoted");
}

// Memory is still read once, at its own width; the load's other users get a trunc.
static Value widen_load(Engine *e, Value load) {
  const Operation *operation = ir_operation(e->f, load);
  if (!operation->variant || PLANTED(e, DAG_LOAD_KIND))
    txn_change_opcode(&e->txn, load, OP_LOAD, OP_ANYEXT, load_memory_type(operation).bits);
  return widen_in_place(e, load, e->target.dag.promoted_bits);
}

static bool has_signed_form(const Engine *e, Value v) {
  return width_in(e->target.dag.in_register_widths, ir_bits(e->f, v));
}

static Value any_form(Engine *e, Value v, Value before);

static Value signed_form(Engine *e, Value v, Value before) {
  unsigned bits = ir_bits(e->f, v);
  return build_wide(e, OP_SEXT_INREG, any_form(e, v, before), 0, bits, before);
}

static Value unsigned_form(Engine *e, Value v, Value before) {
  Value mask = ir_int(e->f, type_int(e->target.dag.promoted_bits), bits_mask(ir_bits(e->f, v)));
  return build_wide(e, OP_AND, any_form(e, v, before), mask, 0, before);
}

static Value any_form(Engine *e, Value v, Value before) {
  const Function *f = e->f;
  Opcode op = ir_op(f, v);
  if (op == OP_LOAD) {
    widen_load(e, v);
    return v;
  }
  if (op == OP_CONSTANT)
    return txn_build_cast(&e->txn, ir_bits(f, v) % 8 ? OP_ZEXT : OP_SEXT, v, e->target.dag.promoted_bits, before,
                          "promoted");
  if (op == OP_ASSERTZEXT)
    return build_wide(e, op, unsigned_form(e, ir_operand(f, v, 0), before), 0, ir_index(f, v), before);
  if (op == OP_ASSERTSEXT && has_signed_form(e, v))
    return build_wide(e, op, signed_form(e, ir_operand(f, v, 0), before), 0, ir_index(f, v), before);
  return build_wide(e, OP_ANYEXT, v, 0, 0, before);
}

static void replace_operand(Engine *e, Value v, uint32_t index, Value wide) {
  Value narrow = ir_operand(e->f, v, index); // by now a trunc, if it was a load
  txn_set_operand(&e->txn, ir_slot(e->f, v, index), wide);
  remove_dead_chain(e, narrow);
}

static void promote_binary(Engine *e, Value v) {
  const Function *f = e->f;
  Opcode op = ir_op(f, v);
  Value left = ir_operand(f, v, 0);
  bool is_shift = opcode_is_shift(op), squares = !is_shift && left == ir_operand(f, v, 1);
  if (op == OP_ASHR && !has_signed_form(e, v))
    return;
  txn_begin_rule(&e->txn, is_shift ? COVER_D2 : COVER_D1);
  if (op == OP_ASHR)
    left = signed_form(e, left, v);
  else if (op == OP_LSHR && !PLANTED(e, DAG_LSHR_ANY))
    left = unsigned_form(e, left, v);
  else
    left = any_form(e, left, v);
  replace_operand(e, v, 0, left);
  // The amount keeps its value: in this IR it has the type of the shift.
  Value right = ir_operand(f, v, 1);
  if (is_shift)
    right = txn_build_cast(&e->txn, OP_ZEXT, right, e->target.dag.promoted_bits, v, "promoted");
  else
    right = squares ? left : any_form(e, right, v);
  replace_operand(e, v, 1, right);
  if (!PLANTED(e, DAG_KEEPS_FLAGS))
    txn_set_flags(&e->txn, v, 0);
  widen_in_place(e, v, e->target.dag.promoted_bits);
  engine_commit(e, e->txn.rule);
}

static void promote_ext(Engine *e, Value ext) {
  const Function *f = e->f;
  Value inner = ir_operand(f, ext, 0);
  if (!is_scalar_ext(f, inner) || (ir_op(f, inner) == OP_SEXT && ir_op(f, ext) == OP_ZEXT))
    return;
  txn_begin_rule(&e->txn, COVER_D3);
  txn_set_flags(&e->txn, ext, 0);
  txn_change_opcode(&e->txn, ext, ir_op(f, inner), OP_NONE, 0);
  replace_operand(e, ext, 0, ir_operand(f, inner, 0));
  engine_commit(e, COVER_D3);
}

static bool is_foldable_load(const Function *f, Value v) {
  return ir_op(f, v) == OP_LOAD && !ir_operation(f, v)->variant && !(ir_flags(f, v) & FLAG_ATOMIC) &&
         ir_use_count(f, v) == 1;
}

static bool is_stored_back(const Function *f, Value v, Value load) {
  Value store = ir_sole_user(f, v);
  return store && ir_op(f, store) == OP_STORE && ir_operand(f, store, 1) == ir_operand(f, load, 0) &&
         (ir_flags(f, store) & FLAG_ATOMIC) == (ir_flags(f, load) & FLAG_ATOMIC);
}

static bool is_atomic_update(const Function *f, Value v, Value load) {
  return ir_op(f, load) == OP_LOAD && (ir_flags(f, load) & FLAG_ATOMIC) && ir_use_count(f, load) == 1 &&
         is_stored_back(f, v, load);
}

static bool would_lose_memory_operand(const Function *f, Value v) {
  Opcode op = ir_op(f, v);
  Value left = ir_operand(f, v, 0), right = ir_operand(f, v, 1);
  if (opcode_is_shift(op))
    return is_foldable_load(f, left) && is_stored_back(f, v, left);
  if (is_foldable_load(f, right) &&
      (op == OP_SUB || !ir_is_int_constant(f, left) || (op != OP_MUL && is_stored_back(f, v, right))))
    return true;
  if (is_foldable_load(f, left) &&
      ((op != OP_SUB && !ir_is_int_constant(f, right)) || (op != OP_MUL && is_stored_back(f, v, left))))
    return true;
  return is_atomic_update(f, v, left) || (op != OP_SUB && is_atomic_update(f, v, right));
}

void dag_promote(Engine *e, Value v) {
  const Function *f = e->f;
  const DagRule *rule = &e->target.dag;
  Opcode op = ir_op(f, v);
  if (!type_is_scalar_int(ir_type(f, v)))
    return;
  bool undesirable = width_in(rule->widths, ir_bits(f, v));
  if (op == OP_LOAD && width_in(rule->load_widths, ir_bits(f, v))) {
    txn_begin_rule(&e->txn, COVER_D4);
    widen_load(e, v);
    engine_commit(e, COVER_D4);
  } else if (opcode_is_ext(op) && undesirable) {
    promote_ext(e, v);
  } else if (opcode_table[op].form == FORM_BINARY && !opcode_is_division(op)) {
    undesirable |= op == OP_MUL && width_in(rule->constant_mul_widths, ir_bits(f, v)) &&
                   (ir_is_int_constant(f, ir_operand(f, v, 0)) || ir_is_int_constant(f, ir_operand(f, v, 1)));
    if (undesirable && (e->stress || !rule->keeps_memory_operands || !would_lose_memory_operand(f, v)))
      promote_binary(e, v);
  }
}
