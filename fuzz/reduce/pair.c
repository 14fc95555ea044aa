// Edits to both sides of a pair at once. An edit to one side alone would soon make the pair differ for another reason.
#include "fuzz/reduce/edit.h"

#include "fuzz/subject/counterparts.h"

// Marks an edit as one to the target alone. Only those that leave its meaning alone are listed.
static const uint32_t TARGET_ONLY = 1U << 31;

// Of the instructions in the block that are like `v`: how many there are, and the one that is `nth`, or where `v`
// stands.
static uint32_t count_alike(const Function *f, Value block, Opcode op, Value *v, uint32_t *nth) {
  uint32_t count = 0;
  IR_EACH_INSTRUCTION (other, f, block) {
    if (ir_op(f, other) != op || has_own_name(f, other))
      continue;
    if (other == *v)
      *nth = count;
    if (!*v && count == *nth)
      *v = other;
    count++;
  }
  return count;
}

Value partner_in(const Function *target, const Function *source, Value v) {
  if (ir_op(source, v) == OP_ARGUMENT)
    return target->arguments.items[ir_index(source, v)];
  for (Value other = 1; has_own_name(source, v) && other < target->nodes.count; other++)
    if (ir_node(target, other)->spelling.name == ir_node(source, v)->spelling.name && ir_block(target, other) &&
        ir_node(target, other)->state != NODE_ERASED &&
        (ir_op(source, v) == OP_BLOCK) == (ir_op(target, other) == OP_BLOCK))
      return other;
  if (has_own_name(source, v))
    return 0;
  if (ir_op(source, v) == OP_BLOCK)
    return source->blocks.count == target->blocks.count || !ir_index(source, v)
               ? target->blocks.items[ir_index(source, v)]
               : 0;
  Value block = partner_in(target, source, ir_block(source, v)), partner = 0;
  uint32_t nth = 0, count = count_alike(source, ir_block(source, v), ir_op(source, v), &v, &nth);
  return block && count_alike(target, block, ir_op(source, v), &partner, &nth) == count ? partner : 0;
}

static bool is_widened(const Function *source, Value v, const Function *target, Value partner) {
  return type_is_scalar_int(ir_type(source, v)) && type_is_scalar_int(ir_type(target, partner)) &&
         ir_bits(target, partner) > ir_bits(source, v);
}

static bool cut_both(Function *source, Function *target, Value v, Value partner, Replacement if_widened) {
  if (operation_is_terminator(ir_operation(source, v)))
    return false;
  if (!type_scalars(ir_type(source, v)))
    return edit_apply(source, (Edit){EDIT_DELETE_STRETCH, v, 1, 0}) &&
           edit_apply(target, (Edit){EDIT_DELETE_STRETCH, partner, 1, 0});
  Edit theirs = {EDIT_REPLACE, partner, is_widened(source, v, target, partner) ? if_widened : BY_ARGUMENT,
                 ir_bits(source, v)};
  return (theirs.first != BY_ARGUMENT || type_equal(ir_type(source, v), ir_type(target, partner))) &&
         edit_apply(source, (Edit){EDIT_REPLACE, v, BY_ARGUMENT, 0}) && edit_apply(target, theirs);
}

static bool edit_stretch(Function *source, Function *target, Edit edit) {
  IdList pairs = {0};
  uint32_t left = 0;
  VEC_EACH (block, &source->blocks) {
    IR_EACH_INSTRUCTION (v, source, *block) {
      if (v == edit.value)
        left = edit.first;
      else if (left)
        left--;
      Value partner = left ? partner_in(target, source, v) : 0;
      if (!partner || (edit.first > 1 && !type_equal(ir_type(source, v), ir_type(target, partner))))
        continue;
      vec_push(&pairs, partner);
      vec_push(&pairs, v);
    }
  }
  bool applied = false;
  while (pairs.count) {
    Value v = vec_pop(&pairs), partner = vec_pop(&pairs);
    if (!ir_is_placed(source, v) || !ir_is_placed(target, partner))
      continue;
    if (edit.kind == EDIT_DELETE_STRETCH)
      applied |=
          cut_both(source, target, v, partner, edit.second ? BY_ZERO_EXTENDED_ARGUMENT : BY_SIGN_EXTENDED_ARGUMENT);
    else
      applied |= edit_apply(source, (Edit){edit.kind, v, 1, edit.second}) &&
                 edit_apply(target, (Edit){edit.kind, partner, 1, edit.second});
  }
  vec_free(&pairs);
  return applied;
}

static bool same_operand(const Function *source, Value v, const Function *target, Value partner, uint32_t index) {
  if (ir_op(source, v) != ir_op(target, partner) ||
      index >= MIN(ir_operand_count(source, v), ir_operand_count(target, partner)))
    return false;
  Value a = ir_operand(source, v, index), b = ir_operand(target, partner, index);
  if (!ir_is_constant(source, a))
    return partner_in(target, source, a) == b && type_equal(ir_type(source, a), ir_type(target, b));
  return ir_is_int_constant(source, a) && ir_is_int_constant(target, b) &&
         ir_signed_immediate(source, a) == ir_signed_immediate(target, b);
}

static bool applies_alike(const Function *source, const Function *target, Value partner, Edit edit) {
  Value v = edit.value;
  bool same_type = type_equal(ir_type(source, v), ir_type(target, partner));
  switch (edit.kind) {
  case EDIT_OPERAND: return same_operand(source, v, target, partner, edit.first);
  case EDIT_REPLACE:
    return edit.first == BY_OPERAND ? ir_op(source, v) == ir_op(target, partner)
                                    : edit.first != BY_INNER_OPERAND && (same_type || edit.first == BY_CONSTANT);
  case EDIT_RETURN: return same_type;
  case EDIT_DROP_INDEX: return operation_equal(ir_operation(source, v), ir_operation(target, partner));
  default: return true;
  }
}

static bool is_dead(const Function *f, Value v) {
  return ir_is_placed(f, v) && !ir_use_count(f, v) && ir_is_pure(f, v);
}

static bool apply_to_both(Function *source, Function *target, Edit edit) {
  Edit theirs = edit;
  theirs.value &= ~TARGET_ONLY;
  if (edit.value & TARGET_ONLY)
    return edit_apply(target, theirs);
  if (edit.value && (edit.value >= source->nodes.count || ir_node(source, edit.value)->state == NODE_ERASED))
    return false;
  if (edit.kind == EDIT_DELETE_STRETCH && edit.first == 1 && is_dead(source, edit.value))
    return edit_apply(source, edit);
  if (edit.kind <= EDIT_FOLD_STRETCH)
    return edit_stretch(source, target, edit);
  theirs.value = edit.value ? partner_in(target, source, edit.value) : 0;
  if (edit.value && (!theirs.value || !applies_alike(source, target, theirs.value, edit)))
    return false;
  return edit_apply(source, edit) && edit_apply(target, theirs);
}

bool edit_apply_to_pair(Function *source, Function *target, Edit edit) {
  if (!apply_to_both(source, target, edit))
    return false;
  remove_unreachable_blocks(source);
  remove_unreachable_blocks(target);
  return source->arguments.count == target->arguments.count;
}

void edits_list_for_pair(const Function *source, const Function *target, Edits *edits) {
  edits_list(source, edits);
  for (Value v = 1; v < source->nodes.count; v++)
    if (ir_is_placed(source, v) && type_is_scalar_int(ir_type(source, v)))
      vec_push(edits, (Edit){EDIT_DELETE_STRETCH, v, 1, 1});
  for (Value v = 1; v < target->nodes.count; v++) {
    if (is_dead(target, v))
      vec_push(edits, (Edit){EDIT_DELETE_STRETCH, v | TARGET_ONLY, 1, 0});
    if (ir_is_placed(target, v) && ir_op(target, v) == OP_TRUNC && !ir_flags(target, v) &&
        opcode_is_ext(ir_op(target, ir_operand(target, v, 0))) && !ir_flags(target, ir_operand(target, v, 0)))
      vec_push(edits, (Edit){EDIT_REPLACE, v | TARGET_ONLY, BY_INNER_OPERAND, 0});
  }
}

uint32_t lopsided_arguments(const Function *source, const Function *target) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < source->arguments.count; i++)
    count += !ir_use_count(source, source->arguments.items[i]) != !ir_use_count(target, target->arguments.items[i]);
  return count;
}
