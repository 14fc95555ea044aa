// Whether a run may have broken an attribute that is not modelled. If so it may be undefined, and refutes nothing.
#include "smt/interpret/run.h"

#include "smt/model/attributes.h"

// Type-based and scoped aliasing only forbid accesses with different tags to meet.
void run_tag_access(Run *run, Value access, Scalar pointer, uint64_t size) {
  Text tag = ir_attributes(run->f, access)->unmodelled;
  if (!tag || run->side != SOURCE)
    return;
  const char *list = ir_text(run->f, tag), *word;
  while (words_next(&list, &word))
    if (!(attribute_traits(word) & TAGS_ACCESS))
      run_approximate(run, "metadata on an access");
  bool is_scoped = words_find(ir_text(run->f, tag), "!noalias");
  for (uint64_t i = 0; i < size; i++) {
    Text earlier = map_get(&run->access_tags, (uint64_t)pointer.bits + i);
    run_object(run, pointer.object)->has_mixed_tags |= earlier && (earlier != tag || is_scoped);
    map_put(&run->access_tags, (uint64_t)pointer.bits + i, tag);
  }
}

// Returns the word.
static const char *unchecked_argument(Run *run, Value argument) {
  const Attributes *attributes = ir_attributes(run->f, argument);
  const char *list = ir_text(run->f, attributes->unmodelled), *word;
  Scalar pointer = concrete_scalar(run, run->values.items[argument], 0);
  ObjectUse use = ir_type(run->f, argument).kind == TYPE_PTR ? *run_object(run, pointer.object) : (ObjectUse){0};
  bool stubs_act = false;
  VEC_EACH (event, &run->events)
    stubs_act |= (event->effects & EFFECT_WRITES) && use.captured;
  while (words_next(&list, &word)) {
    bool kept = attribute_is(word, "dead_on_unwind") || (attribute_traits(word) & MAKES_POISON) ||
                (attribute_is(word, "writable") && !run_is_read_only(run, pointer.object)) ||
                (attribute_is(word, "noalias") && (use.origins == 1 || !use.written) && !stubs_act) ||
                (attribute_is(word, "readonly") && !use.written && !stubs_act) ||
                (attribute_is(word, "writeonly") && !use.read) || (attribute_is(word, "readnone") && !use.needed) ||
                (attribute_is(word, "nofree") && !stubs_act && !use.ended) ||
                ((attribute_traits(word) & BY_CAPTURE) && !use.captured && !pointer.poison &&
                 (!use.compared || use.origins == 1));
    if (!kept)
      return word;
  }
  return words_find(ir_text(run->f, attributes->abi), "swifterror");
}

// An sret pointer is aligned for its type, which is not kept here. No scalar or usual vector needs more than this.
enum { UNSTATED_ALIGN_LOG2 = 6 };

const char *run_unchecked_copy(Run *run) {
  VEC_EACH (argument, &run->f->arguments) {
    unsigned traits = ir_attributes(run->f, *argument)->traits;
    bool is_copy = traits & COPIES;
    if (!(traits & IN_MEMORY) || ir_type(run->f, *argument).kind != TYPE_PTR)
      continue;
    Scalar pointer = concrete_scalar(run, run->values.items[*argument], 0);
    ObjectUse use = *run_object(run, pointer.object);
    uint64_t size = ir_attributes(run->f, *argument)->dereferenceable;
    bool may_be_misaligned =
        (pointer.bits & bits_mask(UNSTATED_ALIGN_LOG2)) && (use.captured || run->end == RUN_UNDEFINED);
    // The copy is an object of its own, which holds nothing else.
    if (is_copy ? use.written || use.origins > 1 || use.captured || use.lowest < pointer.bits ||
                      use.highest > pointer.bits + size
                : run_is_read_only(run, pointer.object) || may_be_misaligned)
      return "an argument that is passed in memory";
  }
  return NULL;
}

static bool clause_allows(const char *clause, const ObjectUse *use) {
  return starts_with(clause, "readwrite") ||
         ((!use->read || starts_with(clause, "read")) && (!use->written || starts_with(clause, "write")));
}

static bool keeps_memory_attribute(Run *run, const char *word, size_t length) {
  const char *for_arguments = strstr(word, "argmem: "), *otherwise = word + strlen("memory(");
  for_arguments = for_arguments && for_arguments < word + length ? for_arguments + strlen("argmem: ") : otherwise;
  VEC_EACH (use, &run->objects) {
    uint32_t as_argument = 0;
    VEC_EACH (argument, &run->f->arguments) {
      ConcreteValue given = run->values.items[*argument];
      for (unsigned i = 0; i < type_scalars(given.type); i++)
        as_argument += concrete_is_pointer(run, given, i) && !concrete_scalar(run, given, i).poison &&
                       concrete_scalar(run, given, i).object == use->object;
    }
    const Global *global = context_global(run->context, use->object);
    if (use->object >= OBJECT_FIRST_LOCAL || (global && global->constant))
      continue;
    if ((as_argument && !clause_allows(for_arguments, use)) ||
        (use->origins > as_argument && !clause_allows(otherwise, use)))
      return false;
  }
  VEC_EACH (event, &run->events)
    if (event->effects)
      return false;
  return true;
}

Obstacle run_unchecked_attribute(Run *run) {
  const char *list = ir_text(run->f, run->f->unmodelled), *word;
  bool frees = false, is_volatile = false;
  VEC_EACH (event, &run->events) {
    frees |= (event->effects & EFFECT_FREES) != 0;
    is_volatile |= (ir_flags(run->f, event->instruction) & FLAG_VOLATILE) != 0;
  }
  VEC_EACH (use, &run->objects)
    frees |= use->ended && use->object < OBJECT_FIRST_LOCAL;
  for (size_t length; (length = words_next(&list, &word));) {
    bool kept = (attribute_traits(word) & KEPT_BY_STUBS) ||
                (attribute_is(word, "willreturn") && run->end == RUN_RETURNED) ||
                (attribute_is(word, "nofree") && !frees) ||
                (attribute_is(word, "speculatable") && !run->events.count && !run->writes.count) ||
                (attribute_is(word, "memory") && keeps_memory_attribute(run, word, length));
    if (!kept || (is_volatile && (attribute_is(word, "nosync") || attribute_is(word, "memory"))))
      return (Obstacle){.what = "an attribute of the function", .word = word};
  }
  VEC_EACH (argument, &run->f->arguments)
    if ((word = unchecked_argument(run, *argument)))
      return (Obstacle){.what = "an attribute of an argument", .word = word};
  word = ir_text(run->f, attributes_get(run->context->pool, run->f->return_attributes)->unmodelled);
  return (Obstacle){.what = *word ? "an attribute of the result" : NULL, .word = word};
}

// Any attribute of an argument but those on its value may say what others do to its object, as noalias and byval do.
// LLVM takes dereferenceable to hold throughout the call.
bool run_hides_from_stubs(Run *source, uint32_t object) {
  const Global *global = context_global(source->context, object);
  bool hides = global && global->is_internal;
  VEC_EACH (argument, &source->f->arguments) {
    const Attributes *attributes = ir_attributes(source->f, *argument);
    hides |= ir_type(source->f, *argument).kind == TYPE_PTR &&
             ((attributes->traits & (MAKES_UB | IN_MEMORY)) || attributes->dereferenceable) &&
             concrete_scalar(source, source->given.items[argument - source->f->arguments.items], 0).object == object;
  }
  return hides;
}

// The linker also merges a constant with the end of a longer one.
static bool may_share_address(const Pool *pool, const Global *a, const Global *b) {
  if (a == b || !a->constant || !b->constant || !a->unnamed_addr)
    return false;
  const Global *longer = a->size > b->size ? a : b, *shorter = a->size > b->size ? b : a;
  return !a->contents || !b->contents ||
         memmem(pool_get(pool, longer->contents), longer->size, pool_get(pool, shorter->contents), shorter->size);
}

// Such a callee can free only by way of another thread.
static bool forbids_freeing_stub(const Run *source) {
  bool calls_nofree = false;
  VEC_EACH (event, &source->events)
    calls_nofree |=
        words_find(ir_text(source->f, ir_attributes(source->f, event->instruction)->unmodelled), "nofree") != NULL;
  return calls_nofree && words_find(ir_text(source->f, source->f->unmodelled), "nosync");
}

static bool may_be_renamed(const PairContext *context, const Global *global) {
  const Module *source = context->functions[SOURCE]->module, *target = context->functions[TARGET]->module;
  return global->is_internal &&
         !map_get(&source->definition_places, global->name) != !map_get(&target->definition_places, global->name);
}

const char *run_unchecked_object(Run *source, Run *run) {
  const PairContext *context = run->context;
  VEC_EACH (use, &run->objects) {
    if (use->has_mixed_tags && use->written)
      return "aliasing metadata";
    if (use->changed_by_stub && (run_hides_from_stubs(source, use->object) || forbids_freeing_stub(source)))
      return "what a call does to an object that may be out of its reach";
    const Global *global = context_global(context, use->object);
    if (global && may_be_renamed(context, global))
      return "an internal global that only one of the modules has";
    if (global && (use->base & bits_mask(global->preferred_align_log2)) && (use->captured || run->end == RUN_UNDEFINED))
      return "the alignment that the target gives a global";
    VEC_EACH (other, &context->globals)
      if (global && use->captured &&
          (may_share_address(context->pool, global, other) || may_share_address(context->pool, other, global)))
        return "whether two unnamed_addr constants share an address";
  }
  return NULL;
}
