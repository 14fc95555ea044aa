// Whether a run may have broken a promise that is not modelled. If so it may be undefined, and refutes nothing.
#include "smt/run/run.h"

#include "smt/promises.h"

// No run that ends can break these: a stub does not unwind, recurse or synchronize.
static const char unbreakable[] =
    "nounwind\tmustprogress\tnorecurse\tnosync\tnocallback\tspeculatable\ttail\tnoreturn\tnounroll\tconvergent";

static bool word_is(const char *word, size_t length, const char *list) { return words_contain(list, word, length); }

// Type-based and scoped aliasing only forbid accesses with different tags to meet.
void run_tag_access(Run *run, Value access, Lane pointer, uint64_t size) {
  Text tag = ir_attributes(run->f, access)->promises;
  if (!tag || run->side != SOURCE)
    return;
  const char *list = ir_text(run->f, tag), *word;
  while (words_next(&list, &word))
    if (!starts_with(word, "!tbaa ") && !starts_with(word, "!alias.scope ") && !starts_with(word, "!noalias ") &&
        !starts_with(word, "!llvm.access.group "))
      run_guess(run, "metadata on an access");
  bool is_scoped = strstr(ir_text(run->f, tag), "!noalias ");
  for (uint64_t i = 0; i < size; i++) {
    Text earlier = map_get(&run->access_tags, (uint64_t)pointer.bits + i);
    if (earlier && (earlier != tag || is_scoped) && run_object(run, pointer.object)->written)
      run_guess(run, "aliasing metadata");
    map_put(&run->access_tags, (uint64_t)pointer.bits + i, tag);
  }
}

static const char *doubtful_argument(Run *run, Value argument) {
  const Attributes *attributes = ir_attributes(run->f, argument);
  const char *list = ir_text(run->f, attributes->promises), *word;
  Lane pointer = datum_lane(run, run->values.items[argument], 0);
  ObjectUse use = ir_type(run->f, argument).kind == TYPE_PTR ? *run_object(run, pointer.object) : (ObjectUse){0};
  bool stubs_act = false;
  VEC_EACH (event, &run->events)
    stubs_act |= (event->effects & EFFECT_WRITES) && use.captured;
  for (size_t length; (length = words_next(&list, &word));) {
    bool kept =
        word_is(word, length, "dead_on_unwind") ||
        (word_is(word, length, "writable") && !run_is_read_only(run, pointer.object)) ||
        (word_is(word, length, "noalias") && (use.origins == 1 || !use.written) && !stubs_act) ||
        (word_is(word, length, "readonly") && !use.written && !stubs_act) ||
        (word_is(word, length, "writeonly") && !use.read) || (word_is(word, length, "readnone") && !use.needed) ||
        (word_is(word, length, "nofree") && !stubs_act) ||
        ((starts_with(word, "captures(") || word_is(word, length, "nocapture")) && !use.captured && !pointer.poison);
    if (!kept)
      return "an attribute of an argument";
  }
  return NULL;
}

const char *run_doubtful_copy(Run *run) {
  VEC_EACH (argument, &run->f->arguments) {
    const char *abi = ir_text(run->f, ir_attributes(run->f, *argument)->abi);
    bool is_copy = abi_passes_copy(abi);
    if ((!is_copy && !strstr(abi, "sret(")) || ir_type(run->f, *argument).kind != TYPE_PTR)
      continue;
    Lane pointer = datum_lane(run, run->values.items[*argument], 0);
    ObjectUse use = *run_object(run, pointer.object);
    uint64_t size = ir_attributes(run->f, *argument)->dereferenceable;
    // The copy is an object of its own, which holds nothing else.
    if (is_copy ? use.written || use.origins > 1 || use.captured || use.lowest < pointer.bits ||
                      use.highest > pointer.bits + size
                : run_is_read_only(run, pointer.object))
      return "an argument that is passed in memory";
  }
  return NULL;
}

static bool clause_allows(const char *clause, const ObjectUse *use) {
  return starts_with(clause, "readwrite") ||
         ((!use->read || starts_with(clause, "read")) && (!use->written || starts_with(clause, "write")));
}

static bool keeps_memory_promise(Run *run, const char *word, size_t length) {
  const char *for_arguments = strstr(word, "argmem: "), *otherwise = word + strlen("memory(");
  for_arguments = for_arguments && for_arguments < word + length ? for_arguments + strlen("argmem: ") : otherwise;
  VEC_EACH (use, &run->objects) {
    uint32_t as_argument = 0;
    VEC_EACH (argument, &run->f->arguments)
      as_argument += ir_type(run->f, *argument).kind == TYPE_PTR &&
                     datum_lane(run, run->values.items[*argument], 0).object == use->object;
    const Global *global = world_global(run->world, use->object);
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

const char *run_doubtful_promise(Run *run) {
  const char *list = ir_text(run->f, run->f->promises), *word, *doubt = NULL;
  bool frees = false;
  VEC_EACH (event, &run->events)
    frees |= (event->effects & EFFECT_FREES) != 0;
  for (size_t length; (length = words_next(&list, &word));) {
    bool kept = word_is(word, length, unbreakable) ||
                (word_is(word, length, "willreturn") && run->end == RUN_RETURNED) ||
                (word_is(word, length, "nofree") && !frees) ||
                (starts_with(word, "memory(") && keeps_memory_promise(run, word, length));
    if (!kept)
      return "an attribute of the function";
  }
  VEC_EACH (argument, &run->f->arguments)
    doubt = doubt ? doubt : doubtful_argument(run, *argument);
  return attributes_get(run->world->pool, run->f->return_attributes)->promises ? "an attribute of the result" : doubt;
}
