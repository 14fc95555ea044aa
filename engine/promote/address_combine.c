// Following an address through phis and selects, and finding one mode for all its leaves.
#include "engine/promote/address.h"

enum { MAX_TREE_VISITS = 64 };

static const Value NEW_SELECT = UINT32_MAX;

static bool is_join(const Function *f, Value v) { return ir_op(f, v) == OP_PHI || ir_op(f, v) == OP_SELECT; }
static uint32_t first_arm(const Function *f, Value join) { return ir_op(f, join) == OP_SELECT; }
static uint32_t arm_step(const Function *f, Value join) { return ir_op(f, join) == OP_SELECT ? 1 : 2; }

static const Leaf *find_leaf(const AddressTree *tree, Value v) {
  VEC_EACH (leaf, &tree->leaves)
    if (leaf->value == v)
      return leaf;
  return NULL;
}

// A cycle of phis uses up the visits, and so does not combine.
static bool collect(const Engine *e, AddressTree *tree, Value v, unsigned *visits) {
  const Function *f = e->f;
  if (++*visits > MAX_TREE_VISITS || (ir_is_placed(f, v) && !cfg_reachable(&e->cfg, ir_block(f, v))))
    return false;
  if (!is_join(f, v)) {
    if (!find_leaf(tree, v))
      vec_push(&tree->leaves, (Leaf){.value = v});
    return true;
  }
  id_list_add_once(&tree->joins, v);
  for (uint32_t i = first_arm(f, v); i < ir_operand_count(f, v); i += arm_step(f, v))
    if ((ir_op(f, v) == OP_PHI && !cfg_reachable(&e->cfg, ir_operand(f, v, i + 1))) ||
        !collect(e, tree, ir_operand(f, v, i), visits))
      return false;
  return true;
}

static bool types_differ(const Function *f, Value a, Value b) {
  return a && b && !type_equal(ir_type(f, a), ir_type(f, b));
}

static bool note_difference(AddressTree *tree, bool differs, Part part) {
  if (differs && tree->differing != PART_NONE && tree->differing != part)
    return false;
  if (differs)
    tree->differing = part;
  return true;
}

static bool modes_combine(const Engine *e, AddressTree *tree, const Mode *a, const Mode *b) {
  if (a->inbounds != b->inbounds || a->from_integer != b->from_integer || a->foreign_pointer != b->foreign_pointer ||
      types_differ(e->f, a->base, b->base) || types_differ(e->f, a->index, b->index) || !a->base != !b->base ||
      !a->global != !b->global || (a->base && a->base_bits != b->base_bits) ||
      (a->index && b->index && a->index_bits != b->index_bits))
    return false;
  if (a->scale && b->scale && a->scale != b->scale && !PLANTED(e, ADDR_IGNORES_SCALE))
    return false;
  return note_difference(tree, a->base != b->base, PART_BASE) &&
         note_difference(tree, a->global != b->global, PART_GLOBAL) &&
         note_difference(tree, a->offset != b->offset, PART_OFFSET) &&
         note_difference(tree, a->index != b->index, PART_INDEX);
}

// A leaf with an index, if there is one: the others then get the index 0.
static Mode common_mode(const AddressTree *tree) {
  VEC_EACH (leaf, &tree->leaves)
    if (leaf->mode.index)
      return leaf->mode;
  return tree->leaves.items[0].mode;
}

static Value leaf_part(Engine *e, const AddressTree *tree, const Mode *mode) {
  switch (tree->differing) {
  case PART_BASE: return mode->base;
  case PART_GLOBAL: return mode->global;
  case PART_OFFSET: return ir_int(e->f, type_int(e->f->module->pointer_bits), (Bits)mode->offset);
  default: return mode->index ? mode->index : ir_int(e->f, ir_type(e->f, common_mode(tree).index), 0);
  }
}

static Value parallel_part(Engine *e, const AddressTree *tree, Value v, bool build);

static Value find_parallel_phi(Engine *e, const AddressTree *tree, Value phi) {
  const Function *f = e->f;
  Value parts[MAX_TREE_VISITS] = {0};
  uint32_t count = ir_operand_count(f, phi) / 2;
  bool all_same = true;
  for (uint32_t i = 0; i < count; i++) {
    parts[i] = parallel_part(e, tree, ir_operand(f, phi, 2 * i), false);
    if (!parts[i] || parts[i] == NEW_SELECT)
      return 0;
    all_same &= parts[i] == parts[0];
  }
  if (all_same)
    return parts[0];
  for (Value other = ir_next(f, ir_block(f, phi)); ir_op(f, other) == OP_PHI; other = ir_next(f, other)) {
    uint32_t i = 0;
    while (i < count && ir_phi_incoming(f, other, ir_operand(f, phi, 2 * i + 1)) == parts[i])
      i++;
    if (i == count)
      return other;
  }
  return 0;
}

// The value that picks the differing part as `v` picks the address. 0 if that would take a new phi.
static Value parallel_part(Engine *e, const AddressTree *tree, Value v, bool build) {
  const Function *f = e->f;
  if (!is_join(f, v))
    return leaf_part(e, tree, &find_leaf(tree, v)->mode);
  if (ir_op(f, v) == OP_PHI)
    return find_parallel_phi(e, tree, v);
  bool swap = PLANTED(e, ADDR_SELECT_SWAPPED);
  Value operands[3] = {ir_operand(f, v, 0)};
  for (uint32_t i = 1; i < 3; i++)
    operands[swap ? 3 - i : i] = parallel_part(e, tree, ir_operand(f, v, i), build);
  if (!operands[1] || !operands[2])
    return 0;
  if (operands[1] == operands[2] && operands[1] != NEW_SELECT)
    return operands[1];
  return build ? txn_build(&e->txn, operation_of(OP_SELECT, ir_type(f, operands[1])), operands, 3, v, "sunkselect")
               : NEW_SELECT;
}

static bool leaves_combine(Engine *e, AddressTree *tree) {
  bool all_bare = true;
  VEC_EACH (leaf, &tree->leaves) {
    Mode *mode = &leaf->mode;
    mode->base = current_value(e->f, mode->base);
    mode->index = current_value(e->f, mode->index);
    all_bare &= !mode->offset && !mode->scale && !(mode->global && mode->base);
  }
  Mode common = common_mode(tree);
  VEC_EACH (leaf, &tree->leaves)
    if (!modes_combine(e, tree, &common, &leaf->mode))
      return false;
  if (tree->differing == PART_NONE)
    return true;
  if (all_bare || (tree->differing == PART_OFFSET && common.index) || (tree->differing == PART_GLOBAL && common.base))
    return false;
  return parallel_part(e, tree, tree->root, false) != 0;
}

bool match_tree(Engine *e, Value access, AddressTree *tree) {
  unsigned visits = 0;
  if (!collect(e, tree, tree->root, &visits))
    return false;
  VEC_EACH (leaf, &tree->leaves) {
    Matcher m = matcher_for(e, access, &tree->folded);
    m.may_reuse_step = !tree->joins.count; // a leaf may stem from an earlier turn of the loop, or lie above the step
    if (!match_address(&m, leaf->value))
      return false;
    leaf->mode = m.mode;
  }
  return !e->txn.stopped && leaves_combine(e, tree);
}

Mode build_combined_mode(Engine *e, const AddressTree *tree) {
  Mode mode = common_mode(tree);
  if (tree->differing == PART_NONE)
    return mode;
  txn_begin_rule(&e->txn, COVER_COMBINE);
  Value part = parallel_part(e, tree, tree->root, true);
  if (tree->differing == PART_GLOBAL) {
    mode.global = 0;
    mode.base_bits = ir_bits(e->f, part);
  } else if (tree->differing == PART_OFFSET) {
    mode.offset = 0;
    mode.scale = 1;
    mode.index_bits = ir_bits(e->f, part);
  }
  *(tree->differing == PART_BASE || tree->differing == PART_GLOBAL ? &mode.base : &mode.index) = part;
  return mode;
}
