// What the module says of a function, a global or a type, apart from a body: what must be the same in two modules.
#include "engine/llvm/import.h"

#include "engine/ir/token.h"

static void add_fixed(Importer *importer, Buffer *fixed, const char *word, const char *end) {
  buffer_add_char(fixed, '\t');
  listing_add_canonical(&importer->listing, fixed, word, end);
}

// A keyword with all that belongs to it. Those that take a constant come last but for one another.
static const char *keyword_end(const char *at) {
  const char *end = token_find(at, " ");
  if (attribute_is(at, "prefix") || attribute_is(at, "prologue") || attribute_is(at, "personality")) {
    while (*end == ' ' && end[1] != '!' && !(end[1] == '{' && (end[2] == '\n' || !end[2])))
      end = token_find(end + 1, " ");
    return end;
  }
  bool has_argument = *at == '!' || attribute_is(at, "section") || attribute_is(at, "partition") ||
                      attribute_is(at, "align") || attribute_is(at, "gc");
  return has_argument ? token_find(end + 1, " ") : end;
}

unsigned import_keywords(Importer *importer, LLVMValueRef function, const char *header, AttributeSet *droppable,
                         Buffer *fixed) {
  unsigned traits = LLVMHasPrologueData(function) ? attribute_traits("prologue") : 0;
  if (LLVMGetLinkage(function) == LLVMExternalWeakLinkage)
    buffer_add(fixed, "\textern_weak");
  const char *at = skip_spaces(token_group_end(token_end(token_find(header, "@"))));
  for (const char *end; *at && *at != '\n' && *at != '{'; at = skip_spaces(end)) {
    end = keyword_end(at);
    unsigned own = *at == '#' || attribute_is(at, "align") ? IS_HINT : attribute_traits(at); // these are read elsewhere
    traits |= own;
    if (own & MUST_MATCH || (*at == '!' && !(own & IS_HINT)))
      add_fixed(importer, fixed, at, end);
    else if (!(own & IS_HINT))
      words_add(&droppable->unmodelled, at, end);
  }
  return traits;
}

static bool address_is_unseen(LLVMValueRef pointer, unsigned depth) {
  enum { MAX_STEPS = 16 };
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_step =
        LLVMIsAGetElementPtrInst(user) || (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr);
    bool is_called = (LLVMIsACallInst(user) || LLVMIsAInvokeInst(user)) &&
                     use == LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1);
    bool is_accessed = LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && use == LLVMGetOperandUse(user, 1));
    if (is_step ? depth == MAX_STEPS || !address_is_unseen(user, depth + 1) : !is_called && !is_accessed)
      return false;
  }
  return true;
}

static BodyPlace body_of(LLVMValueRef function, const char *header) {
  if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
    return BODY_ELSEWHERE;
  return import_may_be_replaced(function, header) ? BODY_REPLACEABLE : BODY_HERE;
}

static Definition define_function(Importer *importer, LLVMValueRef function, const char *header, Buffer *fixed) {
  Listing *listing = &importer->listing;
  Pool *pool = importer->module->pool;
  const char *name = token_find(header, "@"), *at = token_end(name) + 1;
  IdList attributes = {0};
  AttributeSet set = {0};
  buffer_printf(fixed, "%s cc %u", pool_get(pool, import_type_spelling(importer, LLVMGlobalGetValueType(function))),
                LLVMGetFunctionCallConv(function));
  // A declaration has its metadata before its result.
  for (const char *word = header; word < name; word = skip_spaces(token_find(word, " ")))
    if (*word == '!' && !token_is_name(word, token_end(word)) && !(attribute_traits(word) & IS_HINT))
      add_fixed(importer, fixed, word, keyword_end(word));
  import_keywords(importer, function, header, &set, fixed);
  attributes_read_group(listing, &set, function, token_group_end(token_end(name)));
  vec_push(&attributes, attributes_finish(&set, listing));
  attributes_read_result(&set, function, header, name, NULL);
  vec_push(&attributes, attributes_finish(&set, listing));
  for (unsigned i = 0; i < LLVMCountParams(function); i++, at = token_find(at, ",)") + 1) {
    attributes_read(&set, argument_slot(function, i), import_skip_type(importer, at, LLVMGetParam(function, i)));
    buffer_printf(fixed, " %s", buffer_string(&set.abi)); // for the types that it names
    vec_push(&attributes, attributes_finish(&set, listing));
  }
  Definition definition = {.attributes = pool_intern(pool, attributes.items, attributes.count * sizeof(Text)),
                           .align_log2 = bits_length(LLVMGetAlignment(function) >> 1),
                           .may_be_realigned = import_may_be_realigned(function, header),
                           .address_is_unseen = address_is_unseen(function, 0),
                           .body = body_of(function, header)};
  vec_free(&attributes);
  return definition;
}

// A variable, an alias or an ifunc. How these are linked counts, since it says whose contents they have.
static Definition define_global(Importer *importer, LLVMValueRef variable, const char *line, Buffer *fixed) {
  AttributeSet set = {0};
  const char *at = skip_spaces(token_find(line, "=") + 1), *end;
  for (; *at && *at != '\n' && *at != ','; at = skip_spaces(end)) {
    end = token_find(at, " ,");
    if (attribute_is(at, "unnamed_addr") || attribute_is(at, "local_unnamed_addr"))
      attributes_add_word(&set, at, end);
    else if (*at == '#')
      add_fixed(importer, fixed, at, end);
    else if (!attribute_is(at, "dso_local"))
      buffer_printf(fixed, " %.*s", (int)(end - at), at);
  }
  for (; *at == ','; at = end) {
    at = skip_spaces(at + 1);
    end = token_find(at + 1, ",#");
    bool is_hint = attribute_is(at, "comdat") || (*at == '!' && (attribute_traits(at) & IS_HINT));
    if (!is_hint && !(variable && attribute_is(at, "align")))
      add_fixed(importer, fixed, at, end);
  }
  if (*at == '#')
    add_fixed(importer, fixed, at, token_end(at));
  Text attributes = attributes_finish(&set, &importer->listing);
  return (Definition){.attributes = pool_intern(importer->module->pool, &attributes, sizeof attributes),
                      .align_log2 = variable ? MAX(import_alignment(importer, variable),
                                                   import_preferred_alignment(importer, variable, line))
                                             : 0,
                      .may_be_realigned = variable && import_may_be_realigned(variable, line),
                      .address_is_unseen = variable && address_is_unseen(variable, 0)};
}

static void add_definition(Importer *importer, const char *name, Definition definition, Buffer *fixed) {
  Module *module = importer->module;
  definition.fixed = pool_intern(module->pool, fixed->items, fixed->count);
  vec_push(&module->definitions, definition);
  map_put(&module->definition_places, pool_intern(module->pool, name, (size_t)(token_end(name) - name)),
          module->definitions.count);
  buffer_truncate(fixed, 0);
  listing_begin_function(&importer->listing);
}

void import_definitions(Importer *importer, LLVMModuleRef source) {
  Buffer fixed = {0};
  LLVMValueRef variable = LLVMGetFirstGlobal(source), function = LLVMGetFirstFunction(source);
  VEC_EACH (line, &importer->listing.globals) {
    add_definition(importer, *line, define_global(importer, variable, *line, &fixed), &fixed);
    variable = variable ? LLVMGetNextGlobal(variable) : NULL; // aliases come after the variables
  }
  VEC_EACH (line, &importer->listing.functions) {
    add_definition(importer, token_find(*line, "@"), define_function(importer, function, *line, &fixed), &fixed);
    function = LLVMGetNextFunction(function);
  }
  VEC_EACH (line, &importer->listing.types) {
    buffer_append(&fixed, *line, (size_t)(line_end(*line) - *line));
    add_definition(importer, *line, (Definition){0}, &fixed);
  }
  vec_free(&fixed);
}

static void add_mentions(Importer *importer, const char *at, const char *end, const char *own, Map *seen,
                         IdList *names) {
  const Module *module = importer->module;
  for (; at < end; at = token_end(at)) {
    Text name =
        at != own && token_is_name(at, token_end(at)) ? pool_find(module->pool, at, (size_t)(token_end(at) - at)) : 0;
    if (name && map_get(&importer->listing.lines, name) && map_add(seen, name))
      vec_push(names, name);
  }
}

// Metadata may name globals too, as !callees does.
Text import_mentions(Importer *importer, const char *header, const char *end) {
  Module *module = importer->module;
  IdList met = {0}, names = {0};
  Map seen = {0};
  add_mentions(importer, header, end, token_find(header, "@"), &seen, &met);
  for (uint32_t i = 0; i < met.count; i++) {
    const char *name = pool_get(module->pool, met.items[i]), *line = listing_line(&importer->listing, name);
    if (*name == '!')
      add_mentions(importer, line, line_end(line), NULL, &seen, &met);
    else if (*name != '#')
      vec_push(&names, met.items[i]);
  }
  vec_free(&met);
  Text mentions = pool_intern(module->pool, names.items, names.count * sizeof(Text));
  vec_free(&names);
  map_free(&seen);
  return mentions;
}
