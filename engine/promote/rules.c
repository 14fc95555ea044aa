// Rules E1 to E10: each moves an ext above the instruction that feeds it. corpus/rules/ states and proves them.
#include "engine/promote/engine.h"

static OriginKind kind_of(Opcode ext) { return ext == OP_SEXT ? ORIGIN_SIGN : ORIGIN_ZERO; }
static unsigned no_wrap_flag(Opcode ext) { return ext == OP_SEXT ? FLAG_NSW : FLAG_NUW; }

// ext(trunc y) is an ext of y when the trunc drops only bits that are an extension of the same kind.
static CoveragePoint trunc_rule(const Engine *e, Value ext, Value trunc) {
  const Function *f = e->f;
  Opcode kind = ir_op(f, ext);
  Value wide = ir_operand(f, trunc, 0);
  if (!ir_is_placed(f, wide) || ir_bits(f, wide) > ir_bits(f, ext))
    return COVER_NONE;
  // The table alone would rest on what was poison before the widening. The flag makes that part of the IR.
  Origin origin = ir_node(f, wide)->origin;
  bool flagged = (ir_flags(f, trunc) & no_wrap_flag(kind)) || PLANTED(e, E4_NO_FLAG);
  if (origin.kind == kind_of(kind) && origin.bits <= ir_bits(f, trunc) && flagged)
    return COVER_E4;
  if (ir_op(f, wide) != kind && !(PLANTED(e, E3_ANY_KIND) && opcode_is_ext(ir_op(f, wide))))
    return COVER_NONE;
  return ir_bits(f, ir_operand(f, wide, 0)) <= ir_bits(f, trunc) || PLANTED(e, E3_ANY_WIDTH) ? COVER_E3 : COVER_NONE;
}

// The mask hides the bits that the narrow shift would have dropped.
static bool is_masked_shift(const Engine *e, Value ext, Value shift) {
  const Function *f = e->f;
  Value mask = ir_sole_user(f, ext);
  return ir_sole_user(f, shift) && mask && ir_op(f, mask) == OP_AND && ir_is_int_constant(f, ir_operand(f, mask, 1)) &&
         bits_length(ir_immediate(f, ir_operand(f, mask, 1))) <= ir_bits(f, shift) + PLANTED(e, E10_WIDE_MASK);
}

static CoveragePoint operation_rule(const Engine *e, Value ext, Value inner) {
  const Function *f = e->f;
  bool is_signed = ir_op(f, ext) == OP_SEXT;
  unsigned wanted = no_wrap_flag(ir_op(f, ext));
  if (is_signed ? PLANTED(e, E5_WITHOUT_NSW) : PLANTED(e, E6_WITHOUT_NUW))
    wanted = FLAGS_WRAP;
  switch (ir_op(f, inner)) {
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_SHL:
    if (ir_flags(f, inner) & wanted)
      return is_signed ? COVER_E5 : COVER_E6;
    return ir_op(f, inner) == OP_SHL && is_masked_shift(e, ext, inner) ? COVER_E10 : COVER_NONE;
  case OP_AND:
  case OP_OR: return COVER_E7;
  case OP_XOR: { // a `not` would be right too, but is cheaper left narrow
    Value constant = ir_operand(f, inner, 1);
    return ir_is_int_constant(f, constant) && ir_signed_immediate(f, constant) != -1 ? COVER_E8 : COVER_NONE;
  }
  case OP_LSHR: return !is_signed || PLANTED(e, E9_ANY_KIND) ? COVER_E9 : COVER_NONE;
  default: return PLANTED(e, E9_ASHR) && ir_op(f, inner) == OP_ASHR && !is_signed ? COVER_E9 : COVER_NONE;
  }
}

CoveragePoint ext_rule_for(const Engine *e, Value ext) {
  const Function *f = e->f;
  if (e->txn.stopped || !is_scalar_ext(f, ext) || !ir_is_placed(f, ir_operand(f, ext, 0)))
    return COVER_NONE;
  Value inner = ir_operand(f, ext, 0);
  switch (ir_op(f, inner)) {
  case OP_ZEXT: return COVER_E1;
  case OP_SEXT: return ir_op(f, ext) == OP_SEXT || PLANTED(e, E2_ANY_KIND) ? COVER_E2 : COVER_NONE;
  case OP_TRUNC: return trunc_rule(e, ext, inner);
  default:
    if (ir_use_count(f, inner) > 1 && !target_truncate_free(&e->target, ir_bits(f, ext), ir_bits(f, inner)))
      return COVER_NONE;
    return operation_rule(e, ext, inner);
  }
}

static void add_ext(const Engine *e, Step *step, Value ext) {
  if (!is_scalar_ext(e->f, ext))
    return;
  step->exts[step->ext_count++] = ext;
  step->cost += !target_ext_free(&e->target, e->f, ext);
}

static Step skip_cast(Engine *e, Value ext, CoveragePoint rule) {
  Function *f = e->f;
  Value inner = ir_operand(f, ext, 0), source = ir_operand(f, inner, 0);
  Step step = {.result = ext};
  bool absorbs_cost = rule == COVER_E1 && !target_ext_free(&e->target, f, inner);
  bool vanishes = ir_bits(f, source) == ir_bits(f, ext);
  if (rule == COVER_E1) {
    step.result = txn_build_cast(&e->txn, PLANTED(e, E1_KEEPS_KIND) ? ir_op(f, ext) : OP_ZEXT, source, ir_bits(f, ext),
                                 ext, "promoted");
    if (PLANTED(e, E1_KEEPS_NNEG) && ir_is_placed(f, step.result))
      txn_set_flags(&e->txn, step.result, ir_flags(f, ext));
    txn_remove(&e->txn, ext, step.result);
  } else if (vanishes) {
    step.result = source;
    txn_remove(&e->txn, ext, source);
  } else {
    txn_set_operand(&e->txn, ir_slot(f, ext, 0), source);
  }
  if (!ir_use_count(f, inner))
    txn_remove(&e->txn, inner, 0);
  if (!vanishes)
    add_ext(e, &step, step.result);
  if (absorbs_cost)
    step.cost = 0;
  return step;
}

static Origin next_origin(Origin entry, OriginKind kind, unsigned bits) {
  if (entry.kind == ORIGIN_NONE)
    return (Origin){(uint8_t)kind, (uint8_t)bits};
  return entry.kind == kind ? entry : (Origin){ORIGIN_MIXED, entry.bits};
}

// Where the narrow operation was not poison, the wide one is its extension. These flags say so, for E4.
static void flag_truncs(Engine *e, Value ext, unsigned narrow_bits) {
  const Function *f = e->f;
  IR_EACH_USE (use, f, ext) {
    Value user = ir_user(f, use);
    if (ir_op(f, user) == OP_TRUNC && (ir_bits(f, user) >= narrow_bits || PLANTED(e, TRUNC_TOO_NARROW)))
      txn_set_flags(&e->txn, user, ir_flags(f, user) | no_wrap_flag(ir_op(f, ext)));
  }
}

static Step widen_operation(Engine *e, Value ext, CoveragePoint rule) {
  Function *f = e->f;
  Txn *txn = &e->txn;
  Opcode kind = ir_op(f, ext);
  Value inner = ir_operand(f, ext, 0);
  unsigned narrow_bits = ir_bits(f, inner), wide_bits = ir_bits(f, ext);
  if (PLANTED(e, BEHIND_THE_BACK))
    ir_edit(f, ext)->operation.flags = 0;
  txn_hide_operands(txn, ext);
  txn_record_origin(
      txn, inner,
      next_origin(ir_node(f, inner)->origin, rule == COVER_E10 ? ORIGIN_MIXED : kind_of(kind), narrow_bits));
  Value trunc = widen_in_place(e, inner, wide_bits);
  if (rule == COVER_E10) {
    // A negative value, zero-extended, can overflow where the narrow shift did not.
    if (kind == OP_ZEXT && !PLANTED(e, E10_KEEPS_NSW))
      txn_set_flags(txn, inner, ir_flags(f, inner) & ~(unsigned)FLAG_NSW);
  } else if (!PLANTED(e, E4_NO_FLAG)) {
    if (trunc)
      txn_set_flags(txn, trunc, no_wrap_flag(kind) ^ (PLANTED(e, TRUNC_WRONG_FLAG) ? FLAGS_WRAP : 0));
    flag_truncs(e, ext, narrow_bits);
  }
  txn_remove(txn, ext, inner);
  Step step = {.result = inner};
  for (uint32_t i = 0; i < 2; i++) {
    Value operand = ir_operand(f, inner, i);
    Value extended = txn_build_cast(txn, PLANTED(e, CONSTANT_SEXT) && ir_is_constant(f, operand) ? OP_SEXT : kind,
                                    operand, wide_bits, inner, "promoted");
    txn_set_operand(txn, ir_slot(f, inner, i), extended);
    add_ext(e, &step, extended);
  }
  return step;
}

Step ext_apply_rule(Engine *e, Value ext, CoveragePoint rule) {
  txn_begin_rule(&e->txn, rule);
  return rule <= COVER_E4 ? skip_cast(e, ext, rule) : widen_operation(e, ext, rule);
}
