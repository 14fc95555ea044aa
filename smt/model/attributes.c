#include "smt/model/attributes.h"

#include "smt/model/effects.h"
#include "smt/model/frame.h"
#include "smt/model/inference.h"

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

static bool is_implied(const char *list, const char *word, size_t length) {
  if (attribute_is(word, "memory"))
    return memory_effects_within(memory_effects_allowed(list), memory_effects_stated(word));
  if (attribute_is(word, "captures"))
    return captures_within(captures_allowed(list), captures_stated(word));
  return words_imply_word(list, word, length);
}

static const char *gained_by_function(const Function *source, const Function *target) {
  const char *granted = ir_text(source, source->unmodelled), *list = ir_text(target, target->unmodelled), *word;
  for (size_t length; (length = words_next(&list, &word));) {
    // Returning is the only progress that it can make.
    bool must_return =
        attribute_is(word, "willreturn") && words_find(granted, "mustprogress") && body_only_reads(target);
    if (!is_implied(granted, word, length) && !must_return && !body_implies(target, word))
      return word;
  }
  return NULL;
}

// `argument` is 0 for the result.
static const char *gained_by_value(const Function *target, Value argument, Text granted, Text own) {
  const Pool *pool = ir_pool(target);
  const char *list = pool_get(pool, attributes_get(pool, own)->unmodelled), *word;
  for (size_t length; (length = words_next(&list, &word));)
    if (!is_implied(pool_get(pool, attributes_get(pool, granted)->unmodelled), word, length) &&
        !(argument && body_implies_of_argument(target, argument, word)))
      return word;
  return NULL;
}

Obstacle attribute_gained(const PairContext *context) {
  const Function *source = context->functions[SOURCE], *target = context->functions[TARGET];
  const char *word = source->unmodelled == target->unmodelled ? NULL : gained_by_function(source, target);
  for (uint32_t i = 0; !word && i < source->arguments.count; i++) {
    Value argument = target->arguments.items[i];
    word = gained_by_value(target, argument, ir_operation(source, source->arguments.items[i])->attributes,
                           ir_operation(target, argument)->attributes);
  }
  if (!word)
    word = gained_by_value(target, 0, source->return_attributes, target->return_attributes);
  if (!word && may_dereference_a_copy(source, target))
    word = "dereferenceable";
  if (!word && converts_confined_pointer(target) && !converts_confined_pointer(source))
    word = "captures";
  return (Obstacle){.what = word ? "the target may break an attribute where the source does not" : NULL, .word = word};
}

// Unwinding out of a nounwind function is undefined already.
static bool may_be_gained(const PairContext *context, Value call, const char *word) {
  const Function *source = context->functions[SOURCE], *target = context->functions[TARGET];
  if (attribute_is(word, "nounwind"))
    return !operation_is_terminator(ir_operation(target, call)) &&
           words_find(ir_text(source, source->unmodelled), "nounwind");
  return attribute_is(word, "tail") && frame_is_out_of_reach(target, call);
}

static bool call_attributes_imply(const PairContext *context, Value source, Value target) {
  const Attributes *granted = ir_attributes(context->functions[SOURCE], source),
                   *own = ir_attributes(context->functions[TARGET], target);
  const char *list = pool_get(context->pool, own->unmodelled), *word;
  for (size_t length; (length = words_next(&list, &word));)
    if (!words_imply_word(pool_get(context->pool, granted->unmodelled), word, length) &&
        !may_be_gained(context, target, word))
      return false;
  return granted->abi == own->abi;
}

bool same_event(const PairContext *context, Value source, Value target) {
  const Function *f = context->functions[SOURCE], *g = context->functions[TARGET];
  const Operation *a = ir_operation(f, source), *b = ir_operation(g, target);
  if (a->op != b->op || a->detail != b->detail || (a->flags & FLAGS_ACCESS) != (b->flags & FLAGS_ACCESS) ||
      !type_equal(ir_accessed_type(f, source), ir_accessed_type(g, target)) ||
      ir_operand_count(f, source) != ir_operand_count(g, target) || !call_attributes_imply(context, source, target))
    return false;
  // An alloca that is not modelled is an event.
  if (a->op == OP_OPAQUE && !(a->effects & EFFECT_CALL) && ir_starts_dead(g, target) && !ir_starts_dead(f, source))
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

static const char *word_with(const Function *f, Text list, unsigned any, unsigned none) {
  for (const char *at = ir_text(f, list), *word; words_next(&at, &word);)
    if ((attribute_traits(word) & any) && !(attribute_traits(word) & none))
      return word;
  return NULL;
}

// The encoding matches tagged accesses byte by byte, which says nothing of a tag that has offsets of its own.
static const char *word_beyond_tags(const Function *f, Value v, unsigned traits) {
  const Attributes *own = ir_attributes(f, v);
  const char *word = word_with(f, own->unmodelled, traits, TAGS_ACCESS);
  return word ? word : words_find(ir_text(f, own->unmodelled), "!tbaa.struct");
}

// An event's own attributes are compared with its partner's. What they say of the code round it is not.
static const char *word_beyond_event(const Function *f, Value v, bool shares_locals) {
  const Attributes *own = ir_attributes(f, v);
  const char *word = word_beyond_tags(f, v, GOVERNS_NEIGHBOURS | CONTROL_DEPENDENT);
  if (word || operation_is_memory_intrinsic(ir_operation(f, v)))
    return word;
  word = word_with(f, own->abi, CONTROL_DEPENDENT | UNCLASSIFIED, 0);
  // Most attributes of an argument are broken by what the callee does, which would be undefined on poison too.
  for (uint32_t i = 0; !word && i < ir_operand_count(f, v); i++) {
    const Attributes *slot = ir_slot_attributes(f, v, i);
    word = word_with(f, slot->unmodelled, BY_STATE | GOVERNS_NEIGHBOURS, 0);
    word = word ? word : word_with(f, slot->abi, UNCLASSIFIED, 0);
  }
  if (!word && (ir_operation(f, v)->effects & EFFECT_EXACT))
    return "unclassified";
  if (word || !shares_locals || frame_is_out_of_reach(f, v))
    return word;
  word = words_find(ir_text(f, own->unmodelled), "tail");
  return word ? word : words_find(ir_text(f, own->abi), "musttail");
}

// The attributes of a pure operation that is opaque are part of the unknown function that stands for it.
static const char *word_beyond_operation(const Function *f, Value v) {
  const Operation *operation = ir_operation(f, v);
  const Attributes *own = ir_attributes(f, v);
  if (operation->op == OP_OPAQUE ? !(own->traits & GOVERNS_NEIGHBOURS)
                                 : (operation->effects & EFFECT_CHOOSES) && own->traits == ALLOWS_CHOICE)
    return NULL;
  const char *word = operation->op == OP_LOAD || operation->op == OP_STORE ? word_beyond_tags(f, v, ~0U)
                                                                           : word_with(f, own->unmodelled, ~0U, 0);
  for (uint32_t i = 0; !word && i < ir_operand_count(f, v); i++)
    word = word_with(f, ir_slot_attributes(f, v, i)->unmodelled, ~0U, 0);
  return word;
}

static bool limits_accesses(const char *word) { return (attribute_traits(word) & BY_HIDDEN) == BY_ACCESSES; }

bool argument_is_governed(const Function *f, Value argument) {
  for (const char *list = ir_text(f, ir_attributes(f, argument)->unmodelled), *word; words_next(&list, &word);)
    if (limits_accesses(word) && !body_implies_of_argument(f, argument, word))
      return true;
  return false;
}

static const char *word_beyond_header(const Function *f) {
  for (const char *list = ir_text(f, f->unmodelled), *word; words_next(&list, &word);)
    if ((attribute_traits(word) & BY_HIDDEN) && !body_implies(f, word))
      return word;
  // dereferenceable_or_null speaks of the state on entry, which both sides share.
  VEC_EACH (argument, &f->arguments)
    for (const char *list = ir_text(f, ir_attributes(f, *argument)->unmodelled), *word; words_next(&list, &word);)
      if ((attribute_traits(word) & BY_HIDDEN) && !limits_accesses(word) &&
          !attribute_is(word, "dereferenceable_or_null") && !body_implies_of_argument(f, *argument, word))
        return word;
  return word_with(f, attributes_get(ir_pool(f), f->return_attributes)->unmodelled, BY_HIDDEN, 0);
}

static Obstacle governs_change(const Function *f, Value at, const char *word) {
  return (Obstacle){word ? "an attribute or metadata that is not modelled governs code that has changed" : NULL, f, at,
                    word};
}

Obstacle attribute_for_lockstep(const PairContext *context) {
  const Function *source = context->functions[SOURCE], *f = context->functions[TARGET];
  bool touches_pointers = type_may_hold_pointer(context->pool, f->return_type), shares_locals = false;
  if (returned_argument(f) && !body_implies_of_argument(f, returned_argument(f), "returned"))
    return governs_change(f, 0, "returned");
  for (Value v = 1; v < source->nodes.count; v++)
    if (ir_is_placed(source, v) && (ir_attributes(source, v)->traits & CONTROL_DEPENDENT))
      return (Obstacle){"an instruction that depends on the control flow round it", source, v, NULL};
  VEC_EACH (local, &context->locals) {
    shares_locals |= local->escapes;
    if (local->starts_dead[TARGET])
      return (Obstacle){"a lifetime marker on an alloca whose accesses have changed", f, local->allocas[TARGET], NULL};
  }
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    const Operation *operation = ir_operation(f, v);
    bool is_event = operation->effects & EFFECT_ORDERED;
    const char *word = is_event ? word_beyond_event(f, v, shares_locals) : word_beyond_operation(f, v);
    if (word)
      return governs_change(f, v, word);
    for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
      touches_pointers |= type_may_hold_pointer(context->pool, ir_type(f, ir_operand(f, v, i)));
    touches_pointers |= operation->op == OP_LOAD || operation->op == OP_STORE || is_event;
  }
  return governs_change(f, 0, touches_pointers ? word_beyond_header(f) : NULL);
}
