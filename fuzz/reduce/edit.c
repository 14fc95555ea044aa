// Making one edit. None adds an undef, a null pointer or a zero divisor.
#include "fuzz/reduce/edit.h"

static bool can_be_argument(const Function *f, Type type) {
  return type_scalars(type) && (type.kind != TYPE_FOREIGN || !strstr("token metadata", ir_text(f, type.spelling)));
}

static bool is_pinned(const Function *f, Value v) {
  return operation_is_terminator(ir_operation(f, v)) ||
         (ir_op(f, v) == OP_OPAQUE && strstr(ir_text(f, ir_operation(f, v)->detail), "pad ")) ||
         (ir_use_count(f, v) && !can_be_argument(f, ir_type(f, v)));
}

static void delete_instruction(Function *f, Value v) {
  if (ir_use_count(f, v))
    replace_value(f, v, ir_add_argument(f, ir_type(f, v), 0));
  else
    erase_with_dead_operands(f, v);
}

static IdList stretch_from(const Function *f, Value v, uint32_t count) {
  IdList stretch = {0};
  while (stretch.count < count) {
    vec_push(&stretch, v);
    uint32_t next_block = ir_index(f, ir_block(f, v)) + 1;
    if (ir_next(f, v) == ir_block(f, v) && next_block == f->blocks.count)
      break;
    v = ir_next(f, ir_next(f, v) == ir_block(f, v) ? f->blocks.items[next_block] : v);
  }
  return stretch;
}

static void fold_branch(Function *f, Value v, uint32_t edge) {
  IdList labels = {0};
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    if (ir_op(f, ir_operand(f, v, i)) == OP_BLOCK)
      vec_push(&labels, ir_operand(f, v, i));
  if (labels.count > 1)
    set_terminator(f, ir_block(f, v), OP_JUMP, labels.items[edge % labels.count]);
  vec_free(&labels);
}

static bool edit_stretch(Function *f, Edit edit) {
  IdList stretch = stretch_from(f, edit.value, edit.first);
  // From the end, so that a value whose users are all in the stretch needs no argument.
  while (stretch.count) {
    Value v = vec_pop(&stretch);
    if (!ir_is_placed(f, v))
      continue;
    if (edit.kind == EDIT_FOLD_STRETCH && operation_is_terminator(ir_operation(f, v)))
      fold_branch(f, v, edit.second);
    if (edit.kind == EDIT_DELETE_STRETCH && !is_pinned(f, v))
      delete_instruction(f, v);
  }
  vec_free(&stretch);
  return true;
}

static void change_return_type(Function *f, Type type) {
  if (type_equal(type, f->return_type))
    return;
  f->return_type = type;
  f->return_attributes = 0;
  for (uint32_t i = 0; i < f->blocks.count; i++) {
    if (ir_op(f, ir_terminator(f, f->blocks.items[i])) != OP_RET)
      continue;
    Value result = 0;
    if (type.kind)
      result = type.kind == TYPE_INT ? ir_int(f, type, 0) : ir_add_argument(f, type, 0);
    set_terminator(f, f->blocks.items[i], OP_RET, result);
  }
}

static bool return_after(Function *f, Value v, bool with_value) {
  Value block = ir_block(f, v);
  bool is_last = v == ir_terminator(f, block);
  if (with_value && (is_last || !can_be_argument(f, ir_type(f, v))))
    return false;
  Value holder =
      with_value ? ir_create(f, operation_of(OP_FREEZE, ir_type(f, v)), &v, 1) : 0; // keeps it alive meanwhile
  Value fence = ir_create(f, operation_of(OP_ASSUME, (Type){0}), NULL, 0);
  ir_link_after(f, fence, is_last ? ir_previous(f, v) : v);
  change_return_type(f, with_value ? ir_type(f, v) : (Type){0});
  set_terminator(f, block, OP_RET, with_value ? v : 0);
  remove_unreachable_blocks(f);
  if (!ir_is_placed(f, fence))
    return false;
  for (Value later; (later = ir_previous(f, ir_terminator(f, block))) != fence;)
    delete_instruction(f, later);
  ir_erase(f, fence);
  if (holder)
    ir_erase(f, holder);
  return true;
}

static bool begin_at(Function *f, Value block) {
  Value entry = f->blocks.items[0];
  if (block == entry)
    return false;
  while (ir_op(f, ir_next(f, block)) == OP_PHI)
    delete_instruction(f, ir_next(f, block));
  set_terminator(f, entry, OP_JUMP, block);
  return true;
}

static bool feeds_divisor(const Function *f, Value v) {
  IR_EACH_USE (use, f, v)
    if ((opcode_is_division(ir_op(f, ir_user(f, use))) && ir_slot_index(f, use)) ||
        ir_op(f, ir_user(f, use)) == OP_ASSUME || ir_op(f, ir_user(f, use)) == OP_INTTOPTR)
      return true;
  return false;
}

static Value replacement_for(Function *f, Edit edit) {
  Value v = edit.value;
  Type type = ir_type(f, v);
  switch ((Replacement)edit.first) {
  case BY_ARGUMENT: return can_be_argument(f, type) ? ir_add_argument(f, type, 0) : 0;
  case BY_OPERAND: return edit.second < ir_operand_count(f, v) ? ir_operand(f, v, edit.second) : 0;
  case BY_CONSTANT:
    return type.kind == TYPE_INT && (edit.second || !feeds_divisor(f, v)) ? ir_int(f, type, edit.second) : 0;
  case BY_OLD_ARGUMENT: return edit.second < f->arguments.count ? f->arguments.items[edit.second] : 0;
  case BY_INNER_OPERAND:
    return ir_operand_count(f, v) && ir_is_placed(f, ir_operand(f, v, 0)) && ir_operand_count(f, ir_operand(f, v, 0))
               ? ir_operand(f, ir_operand(f, v, 0), 0)
               : 0;
  default: {
    Value extended = ir_create(f, operation_of(edit.first == BY_SIGN_EXTENDED_ARGUMENT ? OP_SEXT : OP_ZEXT, type),
                               (Value[]){ir_add_argument(f, type_int(edit.second), 0)}, 1);
    ir_link_after(f, extended, f->blocks.items[0]);
    return extended;
  }
  }
}

static bool replace(Function *f, Edit edit) {
  Value replacement = ir_is_placed(f, edit.value) && is_pinned(f, edit.value) ? 0 : replacement_for(f, edit);
  if (!replacement || replacement == edit.value || !type_equal(ir_type(f, replacement), ir_type(f, edit.value)) ||
      ir_op(f, replacement) == OP_UNDEF || ir_op(f, replacement) == OP_POISON)
    return false;
  replace_value(f, edit.value, replacement);
  return true;
}

// An intrinsic may demand a constant, and a struct index or a case label must stay as it is.
static bool is_fixed_operand(const Function *f, Value v, uint32_t index) {
  const Operation *operation = ir_operation(f, v);
  if (operation->op == OP_GEP)
    return index && gep_steps(ir_pool(f), operation)[index - 1].is_field;
  return (ir_needs_its_text(f, v) && ir_is_constant(f, ir_operand(f, v, index))) ||
         ((operation->op == OP_SWITCH || operation->op == OP_INDIRECTBR) && index) || operation->op == OP_ALLOCA;
}

static bool edit_operand(Function *f, Edit edit) {
  if (edit.first >= ir_operand_count(f, edit.value) || is_fixed_operand(f, edit.value, edit.first))
    return false;
  Value old = ir_operand(f, edit.value, edit.first), replacement = 0;
  Type type = ir_type(f, old);
  SignedBits value = ir_is_int_constant(f, old) ? ir_signed_immediate(f, old) : 0;
  const SignedBits constants[] = {0, 1, -1, value / 2,
                                  value < 0 ? (SignedBits)~bits_mask(bits_signed_length(value) - 1)
                                            : (SignedBits)bits_sign(MAX(bits_length((Bits)value), 1))};
  if (edit.second == OPERAND_ARGUMENT)
    replacement = can_be_argument(f, type) ? ir_add_argument(f, type, 0) : 0;
  else if (type.kind == TYPE_INT &&
           (constants[edit.second] || !((opcode_is_division(ir_op(f, edit.value)) && edit.first) ||
                                        ir_op(f, edit.value) == OP_ASSUME || ir_op(f, edit.value) == OP_INTTOPTR)))
    replacement = ir_int(f, type, (Bits)constants[edit.second]);
  if (!replacement)
    return false;
  ir_set_operand(f, ir_slot(f, edit.value, edit.first), replacement);
  if (ir_is_placed(f, old) && !ir_use_count(f, old) && ir_is_removable(f, old))
    erase_with_dead_operands(f, old);
  return true;
}

// An empty block is bypassed instead, if no phi tells it from its predecessors.
static bool merge_block(Function *f, Value block) {
  Value jump = 0, own = ir_next(f, block);
  uint32_t edges = 0;
  IR_EACH_USE (use, f, block) {
    if (ir_op(f, ir_user(f, use)) == OP_PHI)
      continue;
    jump = ir_user(f, use);
    edges++;
  }
  if (edges != 1 || ir_op(f, jump) != OP_JUMP || ir_block(f, jump) == block || ir_op(f, own) == OP_PHI) {
    Value next = ir_op(f, own) == OP_JUMP ? ir_operand(f, own, 0) : 0;
    if (!edges || !next || next == block || ir_op(f, ir_next(f, next)) == OP_PHI)
      return false;
    ir_replace_uses(f, block, next);
    return true;
  }
  Value into = ir_block(f, jump);
  ir_erase(f, jump);
  for (Value v; (v = ir_next(f, block)) != block;) {
    ir_unlink(f, v);
    ir_link_after(f, v, ir_previous(f, into));
  }
  ir_replace_uses(f, block, into);
  remove_block(f, block);
  return true;
}

static bool move_to_user(Function *f, Value v) {
  Value user = ir_sole_user(f, v);
  if (!user || ir_op(f, user) == OP_PHI || ir_op(f, v) == OP_PHI || !ir_is_removable(f, v))
    return false;
  ir_unlink(f, v);
  ir_link_after(f, v, ir_previous(f, user));
  return true;
}

static bool strip_header(Function *f, bool keeps_features) {
  const char *features = keeps_features ? strstr(ir_text(f, f->settings), "\"target-features\"") : NULL;
  f->settings = features ? pool_intern(ir_pool(f), features, strcspn(features, "\t")) : 0;
  f->features = features ? f->features : 0;
  f->unmodelled = f->return_attributes = f->convention = 0;
  f->null_is_valid = false;
  return true;
}

static bool strip(Function *f, Value v) {
  if (ir_needs_its_text(f, v))
    return false; // its attributes are part of that
  Node *node = ir_edit(f, v);
  node->operation.attributes = node->spelling.metadata = node->spelling.form = 0;
  if (node->operation.op == OP_PHI)
    node->spelling.element = 0;
  if (node->operation.op == OP_LOAD || node->operation.op == OP_STORE)
    node->operation = (Operation){.op = node->operation.op,
                                  .type = node->operation.type,
                                  .size = node->operation.size,
                                  .detail = node->operation.flags & FLAG_ATOMIC ? 0 : node->operation.detail};
  node->operation.flags &= (uint16_t)~FLAG_MUST_PROGRESS;
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    ir_set_slot_attributes(f, ir_slot(f, v, i), 0);
  return true;
}

// What is left becomes a step over an array of bytes.
static bool drop_index(Function *f, Value v, bool keeps_last) {
  uint32_t count = ir_operand_count(f, v), kept = keeps_last ? count - 1 : 1;
  if (ir_op(f, v) != OP_GEP || count < 2)
    return false;
  GepStep step = gep_steps(ir_pool(f), ir_operation(f, v))[kept - 1];
  Value index = step.is_field ? ir_int(f, type_int(f->module->pointer_bits), step.bytes) : ir_operand(f, v, kept);
  step = (GepStep){step.is_field ? 1 : step.bytes, false};
  Operation operation = *ir_operation(f, v);
  operation.detail = pool_intern(ir_pool(f), &step, sizeof step);
  char *element = step.bytes == 1 || step.bytes == 2 || step.bytes == 4
                      ? format_string("i%u", 8 * (unsigned)step.bytes)
                      : format_string("[%llu x i8]", (unsigned long long)step.bytes);
  Value simpler = ir_create(f, operation, (Value[]){ir_operand(f, v, 0), index}, 2);
  Spelling spelling = {.name = ir_node(f, v)->spelling.name, .element = pool_string(ir_pool(f), element)};
  ir_edit(f, simpler)->spelling = spelling;
  ir_link_after(f, simpler, v);
  replace_value(f, v, simpler);
  free(element);
  return true;
}

static bool commute(Function *f, Value v) {
  if (!instruction_is_back_to_front(f, v))
    return false;
  Value first = ir_operand(f, v, 0);
  ir_set_operand(f, ir_slot(f, v, 0), ir_operand(f, v, 1));
  ir_set_operand(f, ir_slot(f, v, 1), first);
  return true;
}

bool edit_apply(Function *f, Edit edit) {
  bool exists = !edit.value || ir_is_placed(f, edit.value) ||
                (edit.value < f->nodes.count && ir_node(f, edit.value)->state == NODE_FIXED);
  if (!exists)
    return false;
  switch (edit.kind) {
  case EDIT_DELETE_STRETCH:
  case EDIT_FOLD_STRETCH: return edit_stretch(f, edit);
  case EDIT_RETURN: return return_after(f, edit.value, edit.first);
  case EDIT_BEGIN_AT: return begin_at(f, edit.value);
  case EDIT_REPLACE: return replace(f, edit);
  case EDIT_OPERAND: return edit_operand(f, edit);
  case EDIT_MERGE_BLOCK: return merge_block(f, edit.value);
  case EDIT_MOVE_TO_USER: return move_to_user(f, edit.value);
  case EDIT_DROP_FLAG:
    ir_edit(f, edit.value)->operation.flags &=
        (uint16_t)~(edit.first & FLAG_NUSW ? edit.first | FLAG_INBOUNDS : edit.first);
    return !ir_node(f, edit.value)->spelling.form;
  case EDIT_STRIP: return edit.value ? strip(f, edit.value) : strip_header(f, edit.first);
  case EDIT_DROP_INDEX: return drop_index(f, edit.value, edit.first);
  case EDIT_COMMUTE: return commute(f, edit.value);
  default: return edit_types(f, edit);
  }
}
