#include "smt/model/attributes.h"

#include "engine/ir/cfg.h"

static bool is_straight_arithmetic(const Function *f) {
  VEC_EACH (node, &f->nodes)
    if (node->state == NODE_PLACED && (node->operation.op == OP_LOAD || node->operation.op == OP_STORE ||
                                       (node->operation.effects & ~EFFECT_CHOOSES)))
      return false;
  Cfg cfg;
  cfg_build(&cfg, f);
  bool has_cycle = cfg.has_cycle;
  cfg_free(&cfg);
  return !has_cycle;
}

bool unmodelled_imply(const Pool *pool, const Attributes *source, const Attributes *target) {
  return source->abi == target->abi &&
         words_imply(pool_get(pool, source->unmodelled), pool_get(pool, target->unmodelled));
}

// The copy of an argument is gone by the time the caller has the result.
static bool may_dereference_a_copy(const Function *source, const Function *target) {
  const Pool *pool = ir_pool(target);
  bool has_copy = false;
  VEC_EACH (argument, &target->arguments)
    has_copy |= (ir_attributes(target, *argument)->traits & COPIES) != 0;
  return has_copy && attributes_get(pool, target->return_attributes)->dereferenceable >
                         attributes_get(pool, source->return_attributes)->dereferenceable;
}

// The LangRef counts a ptrtoint as a capture of all that a pointer is, whatever becomes of the integer.
static bool converts_confined_pointer(const Function *f) {
  Map confined = {0};
  bool converts = false;
  if (ir_has_opcode(f, OP_PTRTOINT))
    find_confined_values(f, &confined);
  for (Value v = 1; confined.count && v < f->nodes.count; v++)
    converts |= ir_is_placed(f, v) && ir_op(f, v) == OP_PTRTOINT && map_get(&confined, ir_operand(f, v, 0));
  map_free(&confined);
  return converts;
}

bool header_attributes_kept(const PairContext *context) {
  const Function *source = context->functions[SOURCE], *target = context->functions[TARGET];
  const Pool *pool = context->pool;
  const char *list = pool_get(pool, target->unmodelled), *word;
  for (size_t length; (length = words_next(&list, &word));) {
    bool suits_arithmetic =
        (attribute_traits(word) & TRUE_OF_ARITHMETIC) || words_contain("memory(none)", word, length);
    if (!words_imply_word(pool_get(pool, source->unmodelled), word, length) &&
        !(suits_arithmetic && is_straight_arithmetic(target)))
      return false;
  }
  for (uint32_t i = 0; i < source->arguments.count; i++)
    if (!unmodelled_imply(pool, ir_attributes(source, source->arguments.items[i]),
                          ir_attributes(target, target->arguments.items[i])))
      return false;
  return !may_dereference_a_copy(source, target) &&
         (!converts_confined_pointer(target) || converts_confined_pointer(source)) &&
         unmodelled_imply(pool, attributes_get(pool, source->return_attributes),
                          attributes_get(pool, target->return_attributes));
}

bool same_event(const PairContext *context, Value source, Value target) {
  const Function *f = context->functions[SOURCE], *g = context->functions[TARGET];
  const Operation *a = ir_operation(f, source), *b = ir_operation(g, target);
  if (a->op != b->op || a->detail != b->detail || (a->flags & FLAGS_ACCESS) != (b->flags & FLAGS_ACCESS) ||
      !type_equal(ir_accessed_type(f, source), ir_accessed_type(g, target)) ||
      ir_operand_count(f, source) != ir_operand_count(g, target) ||
      !unmodelled_imply(context->pool, ir_attributes(f, source), ir_attributes(g, target)))
    return false;
  for (uint32_t i = 0; i < ir_operand_count(f, source); i++)
    if (!type_equal(ir_type(f, ir_operand(f, source, i)), ir_type(g, ir_operand(g, target, i))) ||
        !unmodelled_imply(context->pool, ir_slot_attributes(f, source, i), ir_slot_attributes(g, target, i)))
      return false;
  return true;
}

Value returned_argument(const Function *f) {
  VEC_EACH (argument, &f->arguments)
    if (words_find(ir_text(f, ir_attributes(f, *argument)->unmodelled), "returned"))
      return *argument;
  return 0;
}

static bool passes_returned_argument(const Function *f) {
  for (Value v = 1; v < f->nodes.count; v++)
    for (uint32_t i = 0; ir_is_placed(f, v) && ir_op(f, v) == OP_OPAQUE && i < ir_operand_count(f, v); i++)
      if (!ir_slot_attributes(f, v, i)->noundef &&
          words_find(ir_text(f, ir_slot_attributes(f, v, i)->unmodelled), "returned"))
        return true;
  return false;
}

bool computes_returned_argument(const Function *f) {
  Value promised = returned_argument(f);
  VEC_EACH (block, &f->blocks) {
    Value last = ir_terminator(f, *block);
    if (promised && ir_op(f, last) == OP_RET && ir_operand(f, last, 0) != promised)
      return true;
  }
  return passes_returned_argument(f);
}

enum { BY_HIDDEN = BY_ACCESSES | BY_CAPTURE | BY_STATE };

bool header_governs_pointers(const Function *f) {
  unsigned traits = words_traits(ir_text(f, f->unmodelled)) | attributes_get(ir_pool(f), f->return_attributes)->traits;
  VEC_EACH (argument, &f->arguments)
    traits |= ir_attributes(f, *argument)->traits;
  return traits & BY_HIDDEN;
}

bool attributes_follow_pointers(const Function *f) {
  bool follow = attributes_get(ir_pool(f), f->return_attributes)->traits & BY_HIDDEN;
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    follow |= (ir_attributes(f, v)->traits & BY_CAPTURE) != 0;
    for (uint32_t i = 0; operation_calls(ir_operation(f, v), CALL_OTHER) && i < ir_operand_count(f, v); i++)
      follow |= (ir_slot_attributes(f, v, i)->traits & BY_CAPTURE) && !ir_slot_attributes(f, v, i)->noundef;
  }
  return follow;
}

static void confine(IdList *pending, Map *confined, Value v) {
  if (map_add(confined, v))
    vec_push(pending, v);
}

// Once a value has gone to memory or to a callee, any load or event may bring it back.
void find_confined_values(const Function *f, Map *confined) {
  IdList pending = {0};
  bool is_outside = false;
  VEC_EACH (argument, &f->arguments)
    if (ir_attributes(f, *argument)->traits & BY_CAPTURE)
      confine(&pending, confined, *argument);
  while (pending.count) {
    Value v = vec_pop(&pending);
    IR_EACH_USE (use, f, v) {
      Value user = ir_user(f, use);
      if (use == ir_address_slot(f, user))
        continue;
      confine(&pending, confined, user);
      if (is_outside || (ir_op(f, user) != OP_STORE && !(ir_operation(f, user)->effects & EFFECT_ORDERED)))
        continue;
      is_outside = true;
      for (Value other = 1; other < f->nodes.count; other++)
        if (ir_is_placed(f, other) &&
            (ir_op(f, other) == OP_LOAD || (ir_operation(f, other)->effects & EFFECT_ORDERED)))
          confine(&pending, confined, other);
    }
  }
  vec_free(&pending);
}

// An event's own attributes are compared with its partner's. What they say of the code round it is not.
static bool governs_more_than_event(const Function *f, Value v, bool shares_locals) {
  const Attributes *own = ir_attributes(f, v);
  if ((own->traits & (GOVERNS_NEIGHBOURS | CONTROL_DEPENDENT)) || (ir_operation(f, v)->effects & EFFECT_EXACT))
    return true;
  // Most attributes of an argument are broken by what the callee does, which would be undefined on poison too.
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    if (ir_slot_attributes(f, v, i)->traits & (BY_STATE | BY_CAPTURE | GOVERNS_NEIGHBOURS))
      return true;
  return shares_locals &&
         (words_find(ir_text(f, own->unmodelled), "tail") || words_find(ir_text(f, own->abi), "musttail"));
}

bool attributes_need_lockstep(const PairContext *context) {
  const Function *f = context->functions[TARGET];
  bool touches_pointers = type_may_hold_pointer(context->pool, f->return_type), shares_locals = false;
  if (returned_argument(f) || ir_has_trait(context->functions[SOURCE], CONTROL_DEPENDENT))
    return true;
  VEC_EACH (local, &context->locals) {
    shares_locals |= local->escapes;
    if (local->starts_dead[TARGET])
      return true;
  }
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    const Operation *operation = ir_operation(f, v);
    bool is_event = operation->effects & EFFECT_ORDERED;
    // The attributes of a pure operation that is opaque are part of the unknown function that stands for it.
    unsigned traits = ir_attributes(f, v)->traits;
    bool is_unknown = operation->op == OP_OPAQUE ? !(traits & GOVERNS_NEIGHBOURS)
                                                 : (operation->effects & EFFECT_CHOOSES) && traits == ALLOWS_CHOICE;
    if (is_event ? governs_more_than_event(f, v, shares_locals) : !is_unknown && ir_attributes(f, v)->unmodelled)
      return true;
    for (uint32_t i = 0; i < ir_operand_count(f, v); i++) {
      if (!is_event && !is_unknown && ir_slot_attributes(f, v, i)->unmodelled)
        return true;
      touches_pointers |= type_may_hold_pointer(context->pool, ir_type(f, ir_operand(f, v, i)));
    }
    touches_pointers |= operation->op == OP_LOAD || operation->op == OP_STORE || is_event;
  }
  return touches_pointers && header_governs_pointers(f);
}
