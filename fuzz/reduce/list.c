// Which edits to try, and what counts as smaller.
#include "fuzz/reduce/edit.h"

enum {
  INSTRUCTION = 4000,
  BLOCK = 1000,
  IDLE = 600, // more than any operand that would give it something to do
  UNDEF = 400,
  ARGUMENT = 150,
  ODD_CONSTANT = 300,
  OPERAND = 60,
  DETAIL = 40,
  FAR_FROM_USER = 3
};

static uint64_t type_weight(Type type) {
  uint64_t weight = (uint64_t)type.lanes * 8;
  if (type.kind != TYPE_INT)
    return weight;
  bool is_odd = type.bits != 1 && (type.bits < 8 || !bits_power_of_two(type.bits));
  return weight + ((uint64_t)type.bits + 7) / 8 * 2 + (is_odd ? 5 : 0);
}

static uint64_t constant_weight(const Function *f, Value v) {
  if (ir_op(f, v) == OP_UNDEF || ir_op(f, v) == OP_POISON)
    return UNDEF;
  if (ir_op(f, v) == OP_VECTOR)
    return constant_weight(f, ir_operand(f, v, 0)) + constant_weight(f, ir_operand(f, v, ir_operand_count(f, v) - 1));
  if (!ir_is_int_constant(f, v))
    return ODD_CONSTANT;
  SignedBits value = ir_signed_immediate(f, v);
  Bits magnitude = value < 0 ? -(Bits)value : (Bits)value;
  return 2 * bits_length(magnitude) + (value < 0) + (magnitude && !bits_power_of_two(magnitude) ? 3 : 0);
}

uint64_t function_weight(const Function *f) {
  uint64_t weight = BLOCK * (uint64_t)f->blocks.count + pool_size(ir_pool(f), f->settings) +
                    DETAIL * (uint64_t)(!!f->unmodelled + !!f->return_attributes + !!f->convention);
  VEC_EACH (argument, &f->arguments)
    weight += ARGUMENT + type_weight(ir_type(f, *argument)) + (ir_operation(f, *argument)->attributes ? DETAIL : 0);
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    const Node *node = ir_node(f, v);
    bool is_access = node->operation.op == OP_LOAD || node->operation.op == OP_STORE;
    weight += INSTRUCTION + type_weight(node->operation.type) + pool_size(ir_pool(f), node->spelling.element);
    weight += DETAIL *
              (uint64_t)(__builtin_popcount(node->operation.flags) + !!node->operation.attributes +
                         !!node->spelling.metadata + !!node->spelling.form + (is_access && node->operation.align_log2));
    weight += (instruction_is_idle(f, v) ? IDLE : 0U) + (instruction_is_back_to_front(f, v) ? DETAIL : 0U);
    weight += ir_sole_user(f, v) && ir_block(f, ir_sole_user(f, v)) != node->block ? FAR_FROM_USER : 0;
    for (uint32_t i = 0; i < node->operand_count; i++)
      weight += OPERAND + (ir_is_constant(f, ir_operand(f, v, i)) ? constant_weight(f, ir_operand(f, v, i)) : 0);
  }
  return weight;
}

static void add(Edits *edits, EditKind kind, Value v, uint32_t first, uint32_t second) {
  vec_push(edits, (Edit){kind, v, first, second});
}

static void list_stretches(const Function *f, const IdList *all, Edits *edits) {
  for (uint32_t length = (all->count + 1) / 2; length > 1; length = (length + 1) / 2) {
    for (uint32_t at = 0; at < all->count; at += length) {
      Value v = all->items[at];
      add(edits, EDIT_DELETE_STRETCH, v, length, 0);
      if (f->blocks.count < 4 || length < 8)
        continue;
      add(edits, EDIT_RETURN, ir_terminator(f, ir_block(f, v)), false, 0);
      add(edits, EDIT_BEGIN_AT, ir_block(f, v), 0, 0);
      for (uint32_t edge = 0; edge < 2; edge++)
        add(edits, EDIT_FOLD_STRETCH, v, length, edge);
    }
  }
}

static void list_removals(const Function *f, Value v, Edits *edits) {
  if (operation_is_terminator(ir_operation(f, v))) {
    for (uint32_t edge = 0;
         edge < MIN(ir_operand_count(f, v) - 1, 4) && ir_op(f, v) != OP_RET && ir_op(f, v) != OP_UNREACHABLE; edge++)
      add(edits, EDIT_FOLD_STRETCH, v, 1, edge);
    add(edits, EDIT_RETURN, v, false, 0);
    add(edits, EDIT_MERGE_BLOCK, ir_block(f, v), 0, 0);
    add(edits, EDIT_BEGIN_AT, ir_block(f, v), 0, 0);
    return;
  }
  add(edits, EDIT_DELETE_STRETCH, v, 1, 0);
  add(edits, EDIT_RETURN, v, type_scalars(ir_type(f, v)) != 0, 0);
  for (uint32_t i = 0; i < MIN(ir_operand_count(f, v), 6); i++)
    if (type_equal(ir_type(f, ir_operand(f, v, i)), ir_type(f, v)))
      add(edits, EDIT_REPLACE, v, BY_OPERAND, i);
}

static void list_replacements(const Function *f, Value v, Edits *edits) {
  if (!ir_use_count(f, v))
    return;
  if (ir_is_placed(f, v))
    add(edits, EDIT_REPLACE, v, BY_INNER_OPERAND, 0);
  for (uint32_t i = 0; i < MIN(f->arguments.count, 8); i++)
    if (type_equal(ir_type(f, f->arguments.items[i]), ir_type(f, v)) && (ir_is_placed(f, v) || i < ir_index(f, v)))
      add(edits, EDIT_REPLACE, v, BY_OLD_ARGUMENT, i);
  // An argument is easier to read than a constant in its place, so only instructions become constants.
  for (uint32_t constant = 0; constant < 2 && ir_is_placed(f, v); constant++)
    add(edits, EDIT_REPLACE, v, BY_CONSTANT, constant);
}

static void list_details(const Function *f, Value v, Edits *edits) {
  add(edits, EDIT_STRIP, v, 0, 0);
  add(edits, EDIT_MOVE_TO_USER, v, 0, 0);
  if (instruction_is_back_to_front(f, v))
    add(edits, EDIT_COMMUTE, v, 0, 0);
  for (unsigned flags = ir_flags(f, v) & FLAGS_POISON; flags; flags &= flags - 1)
    add(edits, EDIT_DROP_FLAG, v, flags & -flags, 0);
  for (uint32_t last = 0; last < 2 && ir_op(f, v) == OP_GEP; last++)
    add(edits, EDIT_DROP_INDEX, v, last, 0);
  for (uint32_t i = 0; i < MIN(ir_operand_count(f, v), 8); i++) {
    Value operand = ir_operand(f, v, i);
    if (ir_op(f, operand) == OP_BLOCK || (ir_op(f, operand) == OP_ARGUMENT && !instruction_is_idle(f, v)))
      continue;
    for (uint32_t choice = ir_is_constant(f, operand) ? 0 : OPERAND_ARGUMENT; choice < OPERAND_CHOICES; choice++)
      add(edits, EDIT_OPERAND, v, i, choice);
  }
}

static void list_types(const Function *f, Edits *edits) {
  bool present[MAX_BITS + 1] = {0}, has_vectors = false;
  VEC_EACH (node, &f->nodes) {
    if (node->state != NODE_PLACED && node->state != NODE_FIXED)
      continue;
    present[node->operation.type.bits] |= node->operation.type.kind == TYPE_INT;
    has_vectors |= node->operation.type.lanes != 0;
  }
  for (uint32_t lanes = 0; has_vectors && lanes <= 4; lanes += 2)
    add(edits, EDIT_LANES, 0, lanes, 0);
  for (uint32_t from = 2; from <= MAX_BITS; from++)
    for (uint32_t to = 8; present[from] && to <= 64; to *= 2)
      add(edits, EDIT_WIDTH, 0, from, to);
}

void edits_list(const Function *f, Edits *edits) {
  IdList all = {0};
  VEC_EACH (block, &f->blocks)
    IR_EACH_INSTRUCTION (v, f, *block)
      vec_push(&all, v);
  list_stretches(f, &all, edits);
  VEC_EACH (v, &all)
    list_removals(f, *v, edits);
  VEC_EACH (v, &all)
    list_replacements(f, *v, edits);
  for (uint32_t keeps_features = 0; keeps_features < 2; keeps_features++)
    add(edits, EDIT_STRIP, 0, keeps_features, 0);
  VEC_EACH (argument, &f->arguments)
    add(edits, EDIT_STRIP, *argument, 0, 0);
  VEC_EACH (v, &all)
    list_details(f, *v, edits);
  VEC_EACH (argument, &f->arguments)
    list_replacements(f, *argument, edits);
  list_types(f, edits);
  vec_free(&all);
}

void edits_list_of_noise(const Function *f, Edits *edits) {
  for (Value v = 1; v < f->nodes.count; v++) {
    for (uint32_t i = 0; ir_is_placed(f, v) && i < ir_operand_count(f, v); i++) {
      Opcode op = ir_op(f, ir_operand(f, v, i));
      if (instruction_is_idle(f, v))
        add(edits, EDIT_REPLACE, v, BY_OPERAND, i);
      if (op == OP_UNDEF || op == OP_POISON)
        add(edits, EDIT_OPERAND, v, i, OPERAND_ARGUMENT);
    }
  }
}
