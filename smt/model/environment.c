#include "smt/model/environment.h"

#include "engine/ir/token.h"

static bool same_interface(const Pool *pool, Text attributes, Type type, Text other_attributes, Type other_type) {
  const Attributes *own = attributes_get(pool, attributes), *other = attributes_get(pool, other_attributes);
  // The alignment of what is passed in memory says where it is.
  return type_equal(type, other_type) && own->abi == other->abi &&
         (!(own->traits & IN_MEMORY) || own->align_log2 == other->align_log2);
}

static bool same_signature(const Function *a, const Function *b) {
  if (a->arguments.count != b->arguments.count || a->variadic != b->variadic || a->convention != b->convention ||
      a->personality != b->personality || a->keywords != b->keywords)
    return false;
  for (uint32_t i = 0; i < a->arguments.count; i++) {
    const Operation *left = ir_operation(a, a->arguments.items[i]), *right = ir_operation(b, b->arguments.items[i]);
    if (!same_interface(ir_pool(a), left->attributes, left->type, right->attributes, right->type))
      return false;
  }
  return same_interface(ir_pool(a), a->return_attributes, a->return_type, b->return_attributes, b->return_type);
}

static bool keeps_settings(const Function *f, const Function *other, Error *error) {
  const char *list = ir_text(f, f->settings), *word;
  for (size_t length; (length = words_next(&list, &word));)
    if (!words_contain(ir_text(f, other->settings), word, length) && !(attribute_traits(word) & IS_HINT))
      return fail(error, "only one side has the attribute %.*s", (int)length, word);
  return true;
}

static const Definition *definition_of(const Module *module, Text name) {
  uint32_t place = map_get(&module->definition_places, name);
  return place ? &module->definitions.items[place - 1] : NULL;
}

static Text with_word(Pool *pool, Text attributes, const char *word) {
  Attributes more = *attributes_get(pool, attributes);
  char *words = format_string("%s\t%s", pool_get(pool, more.unmodelled), word);
  more.unmodelled = pool_string(pool, words);
  free(words);
  return attributes_intern(pool, &more);
}

static bool definition_refines(Pool *pool, const Definition *source, const Definition *target) {
  // The source may be given the target's stricter place, if the target gets to choose it.
  bool is_aligned =
      source->align_log2 == target->align_log2 || (source->align_log2 < target->align_log2 && target->may_be_realigned);
  // A module that was cut down to some of its functions only declares the others.
  bool has_same_body = source->body == target->body || target->body == BODY_ELSEWHERE;
  if (source->fixed != target->fixed || !is_aligned || !has_same_body ||
      pool_size(pool, source->attributes) != pool_size(pool, target->attributes))
    return false;
  for (size_t i = 0; i < pool_size(pool, source->attributes) / sizeof(Text); i++) {
    Text strong = ((const Text *)pool_data(pool, source->attributes))[i],
         weak = ((const Text *)pool_data(pool, target->attributes))[i];
    if (!i && strong != weak && target->address_is_unseen)
      strong = with_word(pool, strong, "local_unnamed_addr");
    if (!attributes_imply(pool, strong, weak))
      return false;
  }
  return true;
}

static void reach(IdList *names, Map *seen, Text name) {
  if (name && map_add(seen, name))
    vec_push(names, name);
}

// A name that only one module has is compared with nothing, but may lead to one that both have.
static bool same_definitions(const Function *const functions[2], Error *error) {
  Pool *pool = ir_pool(functions[0]);
  IdList names = {0};
  Map seen = {0};
  bool same = true;
  for (unsigned side = 0; side < 2; side++)
    for (size_t i = 0; i < pool_size(pool, functions[side]->mentions) / sizeof(Text); i++)
      reach(&names, &seen, ((const Text *)pool_data(pool, functions[side]->mentions))[i]);
  for (uint32_t i = 0; i < names.count && same; i++) {
    const Definition *definitions[] = {definition_of(functions[0]->module, names.items[i]),
                                       definition_of(functions[1]->module, names.items[i])};
    if (definitions[0] && definitions[1] && !definition_refines(pool, definitions[0], definitions[1]))
      same = fail(error, "%s is defined differently on the two sides", pool_get(pool, names.items[i]));
    const Definition *either = definitions[definitions[0] == NULL];
    for (const char *at = either ? pool_get(pool, either->fixed) : ""; *at; at = token_end(at))
      if (*at == '@' || *at == '%')
        reach(&names, &seen, pool_find(pool, at, (size_t)(token_end(at) - at)));
  }
  vec_free(&names);
  map_free(&seen);
  return same;
}

// A module that was built and not read has none of the compared forms, and a function printed alone has no assembly.
static bool same_modules(const Module *source, const Module *target, Error *error) {
  if (source->pointer_bits != target->pointer_bits || source->big_endian != target->big_endian ||
      (source->normal_layout && source->normal_layout != target->normal_layout))
    return fail(error, "the two sides have different data layouts");
  if (source->normal_triple && target->normal_triple && source->normal_triple != target->normal_triple)
    return fail(error, "the two sides have different triples");
  return !target->assembly || source->assembly == target->assembly ||
         fail(error, "the two sides have different module-level assembly");
}

bool same_environment(const Function *source, const Function *target, Error *error) {
  if (!same_signature(source, target))
    return fail(error, "the two sides have different signatures or calling conventions");
  if (source->settings != target->settings &&
      !(keeps_settings(source, target, error) &&
        keeps_settings(target, source, error))) // NOLINT(readability-suspicious-call-argument): both ways
    return false;
  return source->module == target->module || (same_modules(source->module, target->module, error) &&
                                              same_definitions((const Function *[]){source, target}, error));
}
