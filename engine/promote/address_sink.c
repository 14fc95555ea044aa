// The address driver: matches an access's address, and rebuilds it in the block of the access.
#include "engine/promote/address.h"

enum { MAX_USERS_SCANNED = 100 };

static bool is_pointer(const Function *f, Value v) { return v && ir_type(f, v).kind == TYPE_PTR; }

static bool is_local(const Engine *e, const AddressTree *tree, Value access) {
  VEC_EACH (folded, &tree->folded)
    if (ir_block(e->f, *folded) != ir_block(e->f, access))
      return false;
  return !tree->joins.count;
}

static Value earliest_user(const Function *f, Value address, Value access) {
  Value earliest = access;
  if (ir_use_count(f, address) > MAX_USERS_SCANNED)
    return access;
  IR_EACH_USE (use, f, address) {
    Value user = ir_user(f, use);
    if (ir_block(f, user) == ir_block(f, access) && ir_op(f, user) != OP_PHI && ir_comes_before(f, user, earliest))
      earliest = user;
  }
  return earliest;
}

static bool can_rebuild(const Engine *e, const Mode *mode, Value place) {
  const Function *f = e->f;
  unsigned pointers = (mode->global != 0) + (unsigned)is_pointer(f, mode->base) + is_pointer(f, mode->index);
  if (pointers > 1 || (!mode->from_integer && (!pointers || mode->foreign_pointer)))
    return false;
  if (mode->base && (ir_bits(f, mode->base) != mode->base_bits || !cfg_dominates(&e->cfg, mode->base, place)))
    return false;
  return !mode->index ||
         (ir_bits(f, mode->index) == mode->index_bits && mode->index_bits >= e->target.pointer_bits &&
          (mode->scale == 1 || !is_pointer(f, mode->index)) && cfg_dominates(&e->cfg, mode->index, place));
}

static Value build(Engine *e, Operation operation, Value left, Value right, Value place) {
  return txn_build(&e->txn, operation, (Value[]){left, right}, right ? 2 : 1, place, "sunkaddr");
}

static Value build_sum(Engine *e, Value left, Value right, Value place) {
  if (!left || !right)
    return left ? left : right;
  return build(e, operation_of(OP_ADD, ir_type(e->f, left)), left, right, place);
}

static Value as_integer(Engine *e, Value v, Value place) {
  unsigned bits = e->target.pointer_bits;
  if (is_pointer(e->f, v))
    return build(e, operation_of(OP_PTRTOINT, type_int(bits)), v, 0, place);
  if (!v || ir_bits(e->f, v) == bits)
    return v;
  return txn_build_cast(&e->txn, ir_bits(e->f, v) < bits ? OP_SEXT : OP_TRUNC, v, bits, place, "sunkaddr");
}

static Value rebuild(Engine *e, const Mode *mode, Value place) {
  Function *f = e->f;
  Type integer = type_int(e->target.pointer_bits);
  Value pointer = mode->global;
  if (is_pointer(f, mode->base))
    pointer = mode->base;
  else if (is_pointer(f, mode->index))
    pointer = mode->index;
  Value base = is_pointer(f, mode->base) ? 0 : as_integer(e, mode->base, place);
  Value index = is_pointer(f, mode->index) ? 0 : as_integer(e, mode->index, place);
  if (index && mode->scale != 1)
    index = build(e, operation_of(OP_MUL, integer), index, ir_int(f, integer, (Bits)mode->scale), place);
  Value variable = build_sum(e, base, index, place), offset = mode->offset ? ir_int(f, integer, (Bits)mode->offset) : 0;
  if (mode->from_integer && !(PLANTED(e, SINK_PROVENANCE) && pointer)) {
    // A getelementptr would tie the address to one pointer's object.
    Value sum = build_sum(e, build_sum(e, as_integer(e, pointer, place), variable, place), offset, place);
    return build(e, operation_of(OP_INTTOPTR, type_ptr(f->module->pointer_bits)), sum ? sum : ir_int(f, integer, 0), 0,
                 place);
  }
  // With two steps, the pointer between them is new, and may lie outside the object.
  bool inbounds = mode->inbounds && (!variable || !offset || PLANTED(e, SINK_TWO_INBOUNDS));
  Operation step = ir_byte_gep(f, inbounds ? FLAG_INBOUNDS | FLAG_NUSW : 0);
  if (variable)
    pointer = build(e, step, pointer, variable, place);
  return offset ? build(e, step, pointer, offset, place) : pointer;
}

static void sink(Engine *e, const AddressTree *tree, Value access) {
  Value copy = map_get(&e->sunk, tree->root);
  CoverageSet refinements = 0;
  if (!copy || !cfg_dominates(&e->cfg, copy, access)) {
    RestorationPoint start = txn_point(&e->txn);
    Mode mode = build_combined_mode(e, tree);
    Value place = earliest_user(e->f, tree->root, access);
    if (!can_rebuild(e, &mode, place)) {
      txn_rollback(&e->txn, start, COVER_NONE);
      return;
    }
    e->txn.rule = COVER_SINK;
    copy = rebuild(e, &mode, place);
    refinements = mode.refinements | (tree->differing ? coverage_bit(COVER_COMBINE) : 0);
    map_put(&e->sunk, tree->root, copy);
  }
  if (copy == tree->root)
    return;
  txn_begin_rule(&e->txn, COVER_SINK);
  txn_set_operand(&e->txn, ir_address_slot(e->f, access), copy);
  if (ir_is_placed(e->f, tree->root) && !ir_use_count(e->f, tree->root))
    remove_dead_chain(e, tree->root);
  e->changed |= txn_commit(&e->txn, COVER_SINK, refinements);
}

void drive_access(Engine *e, Value access) {
  AddressTree tree = {.root = ir_use(e->f, ir_address_slot(e->f, access))->value};
  if (!ir_is_placed(e->f, tree.root))
    return;
  RestorationPoint start = txn_point(&e->txn);
  if (match_tree(e, access, &tree)) {
    engine_commit(e, COVER_A6);
    if (!e->txn.stopped && !is_local(e, &tree, access))
      sink(e, &tree, access);
  } else {
    txn_rollback(&e->txn, start, COVER_A7);
  }
  vec_free(&tree.leaves);
  vec_free(&tree.joins);
  vec_free(&tree.folded);
}
