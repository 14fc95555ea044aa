// Bringing a lifted function nearer to its source, so that a proof in lockstep can follow both. Each step gives a
// function that the one before it refines. So a guess that is wrong can lose a proof, and never make one.
// No step may merge two uses of a value that comes from undef, since they can see different bits.
#include "fuzz/mir/lifter.h"

// The block to which it only jumps, if nothing else leads to it; or else the block itself.
static Value past_empty_arm(const Function *f, Value block) {
  Value first = ir_next(f, block);
  uint32_t edges = 0;
  IR_EACH_USE (use, f, block)
    edges += ir_op(f, ir_user(f, use)) != OP_PHI;
  return ir_op(f, first) == OP_JUMP && edges == 1 ? ir_operand(f, first, 0) : block;
}

// A machine's branch is no more undefined on poison than a select is.
static void fold_diamond(IrBuilder *b, Value branch, Value join) {
  Function *f = b->f;
  Value head = ir_block(f, branch), arms[2] = {ir_operand(f, branch, 1), ir_operand(f, branch, 2)};
  if (ir_op(f, ir_next(f, join)) != OP_PHI || ir_operand_count(f, ir_next(f, join)) != 4 || arms[0] == arms[1] ||
      (arms[0] != join && past_empty_arm(f, arms[0]) != join) ||
      (arms[1] != join && past_empty_arm(f, arms[1]) != join))
    return;
  b->before = branch;
  for (Value phi; ir_op(f, phi = ir_next(f, join)) == OP_PHI; ir_erase(f, phi))
    ir_replace_uses(f, phi,
                    build_select(b, ir_operand(f, branch, 0), ir_phi_incoming(f, phi, arms[0] == join ? head : arms[0]),
                                 ir_phi_incoming(f, phi, arms[1] == join ? head : arms[1])));
  ir_erase(f, branch);
  ir_append(f, head, operation_of(OP_JUMP, (Type){0}), &join, 1);
  for (unsigned i = 0; i < 2; i++) {
    if (arms[i] == join)
      continue;
    ir_erase(f, ir_terminator(f, arms[i]));
    ir_append(f, arms[i], operation_of(OP_UNREACHABLE, (Type){0}), NULL, 0);
  }
}

// A select that was expanded leaves blocks that all have the name of one block of IR.
static void restore_selects(Lifter *l) {
  const Function *f = l->b.f;
  const MirFunction *mir = l->request.mir;
  Map places = {0};
  for (uint32_t place = 0; place < mir->blocks.count; place++)
    map_put(&places, l->blocks[place].head, place + 1);
  VEC_EACH (edge, &l->edges) {
    Value branch = ir_terminator(f, edge->source), join = past_empty_arm(f, l->blocks[edge->to].head);
    uint32_t place = map_get(&places, join);
    if (ir_op(f, branch) == OP_BRANCH && place > edge->from + 1 &&
        strcmp(mir->blocks.items[place - 1].name, mir->blocks.items[edge->from].name) == 0)
      fold_diamond(&l->b, branch, join);
  }
  map_free(&places);
}

static bool is_plain(const Function *f, Value v, Opcode op) { return ir_op(f, v) == op && !ir_flags(f, v); }

// a - a / b * b
static Value remainder_for(IrBuilder *b, Value v) {
  const Function *f = b->f;
  if (!is_plain(f, v, OP_SUB) || !is_plain(f, ir_operand(f, v, 1), OP_MUL))
    return 0;
  Value product = ir_operand(f, v, 1), quotient = ir_operand(f, product, 0), divisor = ir_operand(f, product, 1);
  bool is_signed = is_plain(f, quotient, OP_SDIV);
  if ((!is_signed && !is_plain(f, quotient, OP_UDIV)) || ir_operand(f, quotient, 0) != ir_operand(f, v, 0) ||
      ir_operand(f, quotient, 1) != divisor || may_vary(f, quotient))
    return 0;
  return build_binary(b, is_signed ? OP_SREM : OP_UREM, ir_operand(f, v, 0), divisor);
}

// A step by a multiple of an index. Its flags say of the product all that the product's own do.
static Value scaled_step_for(IrBuilder *b, Value v) {
  Function *f = b->f;
  Value bytes = ir_op(f, v) == OP_GEP && ir_flags(f, v) ? ir_operand(f, v, 1) : 0;
  if (!bytes || (ir_op(f, bytes) != OP_MUL && ir_op(f, bytes) != OP_SHL) ||
      !ir_is_int_constant(f, ir_operand(f, bytes, 1)) ||
      ir_flags(f, bytes) != ((ir_flags(f, v) & FLAG_NUSW ? FLAG_NSW : 0) | (ir_flags(f, v) & FLAG_NUW)))
    return 0;
  Bits factor = ir_immediate(f, ir_operand(f, bytes, 1));
  factor = ir_op(f, bytes) == OP_SHL ? (Bits)1 << (unsigned)MIN(factor, WORD_BITS) : factor;
  if (!factor || factor > INT64_MAX)
    return 0;
  Operation step = *ir_operation(f, v);
  step.detail = pool_intern(ir_pool(f), &(GepStep){.bytes = (uint64_t)factor}, sizeof(GepStep));
  return build(b, step, (Value[]){ir_operand(f, v, 0), ir_operand(f, bytes, 0)}, 2);
}

static void restore_operations(IrBuilder *b) {
  for (Value v = 1, count = b->f->nodes.count; v < count; v++) {
    if (!ir_is_placed(b->f, b->before = v))
      continue;
    Value restored = ir_op(b->f, v) == OP_GEP ? scaled_step_for(b, v) : remainder_for(b, v);
    if (restored)
      ir_replace_uses(b->f, v, restored);
  }
}

// Other than those of a constant.
static IdList freezes_of(const Function *f) {
  IdList freezes = {0};
  VEC_EACH (block, &f->blocks)
    IR_EACH_INSTRUCTION (v, f, *block)
      if (ir_op(f, v) == OP_FREEZE && ir_op(f, ir_operand(f, v, 0)) != OP_POISON && type_is_scalar_int(ir_type(f, v)))
        vec_push(&freezes, v);
  return freezes;
}

// The legalizer widens a freeze. Whatever that can give, so can an any-extension of a narrower one.
static void narrow_freezes(IrBuilder *b, const Function *source) {
  Function *f = b->f;
  IdList wide = freezes_of(f), narrow = freezes_of(source);
  for (uint32_t i = 0; wide.count == narrow.count && i < wide.count; i++) {
    Value v = b->before = wide.items[i];
    unsigned bits = ir_bits(source, narrow.items[i]);
    if (bits >= ir_bits(f, v))
      continue;
    Value frozen = build_unary(b, OP_FREEZE, 0, build_resize(b, ir_operand(f, v, 0), bits, OP_ZEXT));
    ir_replace_uses(f, v, build_resize(b, frozen, ir_bits(f, v), OP_ANYEXT));
  }
  vec_free(&wide);
  vec_free(&narrow);
}

static void freeze_loads(Lifter *l) {
  IrBuilder *b = &l->b;
  Function *f = b->f;
  for (Value v = 1, count = f->nodes.count; v < count; v++) {
    if (!ir_is_placed(f, v) || ir_op(f, v) != OP_LOAD || !loads_only_bits(l, v))
      continue;
    b->before = ir_next(f, v);
    Value frozen = build_arbitrary(b, ir_type(f, v));
    ir_replace_uses(f, v, frozen);
    ir_set_operand(f, ir_slot(f, frozen, 0), v);
  }
}

// Such a pointer reaches any object, as the source's may. It is for the accesses below `count`.
static void forget_provenance(IrBuilder *b, Value count) {
  Function *f = b->f;
  for (Value v = 1; v < count; v++) {
    UseId slot = ir_is_placed(f, v) && !ir_flags(f, v) ? ir_address_slot(f, v) : 0;
    if (!slot)
      continue;
    b->before = v;
    Value pointer = build_anonymous_pointer(b, ir_use(f, slot)->value);
    ir_set_operand(f, slot, pointer);
  }
}

void weaken(Lifter *l) {
  IrBuilder *b = &l->b;
  bool is_selected = l->request.stage == MIR_ISEL;
  if (is_selected)
    restore_selects(l);
  else
    narrow_freezes(b, l->request.source);
  Value first_merged = b->f->nodes.count;
  merge_accesses(b, l->request.source, &l->hints);
  if (l->request.form == LIFT_WEAKENED)
    freeze_loads(l);
  fold_identities(b->f);
  simplify_slices(b);
  if (is_selected)
    recover_pointers(b, l->request.source);
  else
    restore_operations(b);
  // A merged access has lost the inbounds steps to its pieces, and implies them only while it keeps their object.
  if (ir_has_opcode(l->request.source, OP_INTTOPTR))
    forget_provenance(b, is_selected ? b->f->nodes.count : first_merged);
  remove_unused_values(b->f);
  narrow_phis(b);
}
