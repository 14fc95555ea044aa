#include "engine/llvm/attributes.h"

#include "engine/ir/token.h"

void words_add(Buffer *list, const char *word, const char *end) {
  if (words_contain(buffer_string(list), word, (size_t)(end - word)))
    return;
  if (list->count)
    buffer_add_char(list, '\t');
  buffer_append(list, word, (size_t)(end - word));
}

void attributes_add_word(AttributeSet *set, const char *word, const char *end) {
  unsigned traits = attribute_traits(word);
  Buffer *unless_hint = traits & MUST_MATCH ? &set->abi : &set->unmodelled;
  words_add(traits & IS_HINT ? &set->hints : unless_hint, word, end);
  set->traits |= traits;
}

// Reads the next integer of a list such as "(i8 1, 5)" or "!{i8 1, i8 5}".
static const char *read_integer(const char *at, unsigned *width, Bits *value) {
  at += strspn(at, "!{(, ");
  if (*at == 'i') {
    *width = (unsigned)strtoul(at + 1, NULL, 10);
    at = skip_spaces(token_end(at));
  }
  *value = *at == 't';
  const char *end = *at == 't' || *at == 'f' ? token_end(at) : parse_bits(at, value);
  *value &= bits_mask(*width);
  return *width <= MAX_BITS ? end : NULL;
}

static uint64_t read_count(const char *at) {
  unsigned width = 64;
  Bits value;
  return read_integer(at, &width, &value) ? (uint64_t)value : 0;
}

// Two sets of ranges on one value are not merged: the second is not modelled.
static bool read_ranges(Attributes *attributes, const char *at) {
  Attributes read = *attributes;
  unsigned width = 0;
  memset(read.ranges, 0, sizeof read.ranges);
  for (read.range_count = 0; *at != ')' && *at != '}'; read.range_count++) {
    if (read.range_count == MAX_RANGES)
      return false;
    for (unsigned end = 0; end < 2; end++)
      if (!(at = read_integer(at, &width, &read.ranges[read.range_count][end])))
        return false;
  }
  if (attributes->range_count)
    return memcmp(attributes, &read, sizeof read) == 0;
  *attributes = read;
  return true;
}

// `count` is the number that the attribute holds, and `argument` its text.
static bool read_modelled(Attributes *attributes, const char *name, uint64_t count, const char *argument) {
  if (attribute_is(name, "noundef"))
    attributes->noundef = true;
  else if (attribute_is(name, "nonnull"))
    attributes->nonnull = true;
  else if (attribute_is(name, "nofpclass"))
    attributes->nofpclass |= (uint16_t)count;
  else if (attribute_is(name, "align"))
    attributes->align_log2 = MAX(attributes->align_log2, bits_length(count >> 1));
  else if (attribute_is(name, "dereferenceable"))
    attributes->dereferenceable = MAX(attributes->dereferenceable, count);
  else
    return attribute_is(name, "range") && read_ranges(attributes, argument);
  return true;
}

static unsigned slot_count(AttributeSlot slot) {
  return LLVMIsAFunction(slot.holder) ? LLVMGetAttributeCountAtIndex(slot.holder, slot.index)
                                      : LLVMGetCallSiteAttributeCount(slot.holder, slot.index);
}

// The attribute that the word names, if the slot has it.
static LLVMAttributeRef slot_attribute(AttributeSlot slot, const char *word) {
  bool is_function = LLVMIsAFunction(slot.holder);
  if (*word != '"') {
    unsigned kind = LLVMGetEnumAttributeKindForName(word, (size_t)(token_end(word) - word));
    if (!kind)
      return NULL;
    return is_function ? LLVMGetEnumAttributeAtIndex(slot.holder, slot.index, kind)
                       : LLVMGetCallSiteEnumAttribute(slot.holder, slot.index, kind);
  }
  char *key = token_unquote(word);
  LLVMAttributeRef found = (is_function ? LLVMGetStringAttributeAtIndex : LLVMGetCallSiteStringAttribute)(
      slot.holder, slot.index, key, (unsigned)strlen(key));
  free(key);
  return found;
}

static const char *attribute_end(const char *at) {
  return token_find(starts_with(at, "align ") ? at + strlen("align ") : at, " ,)}");
}

const char *attributes_read(AttributeSet *set, AttributeSlot slot, const char *at) {
  at = skip_spaces(at);
  for (unsigned left = slot_count(slot); left; left--, at = skip_spaces(attribute_end(at))) {
    LLVMAttributeRef attribute = slot_attribute(slot, at);
    set->is_incomplete |= !attribute;
    if (!attribute)
      break;
    uint64_t count = LLVMIsEnumAttribute(attribute) ? LLVMGetEnumAttributeValue(attribute) : 0;
    set->has_align |= attribute_is(at, "align");
    if (!(attribute_traits(at) & MODELLED) || !read_modelled(&set->modelled, at, count, token_end(at)))
      attributes_add_word(set, at, attribute_end(at));
  }
  return at;
}

void attributes_read_result(AttributeSet *set, LLVMValueRef holder, const char *at, const char *end, Buffer *others) {
  bool is_read = !slot_count(result_slot(holder));
  while ((at = skip_spaces(at)) < end) {
    if (!is_read && slot_attribute(result_slot(holder), at)) {
      at = attributes_read(set, result_slot(holder), at);
      is_read = true;
      continue;
    }
    const char *after = token_find(at, " ");
    if (attribute_traits(at) & (MAKES_POISON | ALLOWS_CHOICE))
      attributes_add_word(set, at, after); // a fast-math flag
    else if (others)
      buffer_printf(others, "%s%.*s", others->count ? "\t" : "", (int)(after - at), at);
    at = after;
  }
  set->is_incomplete |= !is_read;
}

void attributes_read_group(const Listing *listing, AttributeSet *set, LLVMValueRef holder,
                           const char *after_arguments) {
  const char *name = token_find(after_arguments, "#");
  const char *line = *name == '#' ? listing_line(listing, name) : NULL;
  attributes_read(set, (AttributeSlot){holder, (LLVMAttributeIndex)LLVMAttributeFunctionIndex},
                  line ? strchr(line, '{') + 1 : "");
}

static const char *node_body(const Listing *listing, const char *name) {
  const char *line = listing_line(listing, name), *body = line ? strchr(line, '=') + 2 : "";
  return starts_with(body, "distinct ") ? body + strlen("distinct ") : body;
}

static void add_metadata(Listing *listing, AttributeSet *set, const char *kind, const char *node) {
  Buffer word = {0};
  buffer_printf(&word, "%.*s ", (int)(token_end(kind) - kind), kind);
  // A list of scopes is spelled out, so that two can be compared scope by scope.
  const char *body = node_body(listing, node);
  if (attribute_is(kind, "!alias.scope") || attribute_is(kind, "!noalias"))
    listing_add_canonical(listing, &word, body, line_end(body));
  else
    listing_add_canonical(listing, &word, node, token_find(node, ",}"));
  attributes_add_word(set, word.items, word.items + word.count);
  vec_free(&word);
}

// A loop's node lists itself, its source locations, and properties that each begin with their name.
static unsigned read_loop(Listing *listing, AttributeSet *set, const char *loop) {
  unsigned flags = 0;
  for (const char *at = node_body(listing, loop); *at && *at != '\n'; at = token_end(at)) {
    const char *property = token_is_name(at, token_end(at)) ? node_body(listing, at) : "";
    if (!starts_with(property, "!{!\""))
      continue;
    const char *name = property + strlen("!{!\"");
    if ((attribute_info(name)->flag & FLAG_MUST_PROGRESS) && starts_with(token_end(name), "\"}"))
      flags |= FLAG_MUST_PROGRESS;
    else if (!(attribute_traits(name) & IS_HINT))
      add_metadata(listing, set, attribute_is(name, "llvm.loop.parallel_accesses") ? name : "!llvm.loop.other", at);
  }
  return flags;
}

// Such a tag has a 1 after its base, its type and its offset.
static bool may_tag_constant_memory(const char *tag) {
  for (unsigned operand = 1; *(tag = token_find(tag + 2, ",}")) == ','; operand++)
    if (operand >= 3 && starts_with(tag, ", i64 1}"))
      return true;
  return false;
}

unsigned attributes_read_metadata(Listing *listing, AttributeSet *set, const char *at, Spelling *spelling) {
  Buffer kept = {0}, debug = {0};
  unsigned flags = 0;
  while (starts_with(at, ", !")) {
    const char *kind = at + 2, *name = token_find(kind, " ") + 1, *end = token_find(name, ",");
    // An escape makes the kind longer than its first token, and then it is none that we know.
    bool is_plain = token_end(kind) + 1 == name;
    unsigned traits = is_plain ? attribute_traits(kind) : UNCLASSIFIED;
    buffer_append(traits & IS_DEBUG ? &debug : &kept, at, (size_t)(end - at));
    if (!is_plain) {
      Buffer word = {0};
      buffer_add(&word, "!escaped ");
      listing_add_canonical(listing, &word, kind, end);
      attributes_add_word(set, word.items, word.items + word.count);
      vec_free(&word);
    } else if (attribute_is(kind, "!llvm.loop")) {
      flags |= read_loop(listing, set, name);
    } else if (!(traits & IS_HINT)) {
      const char *body = node_body(listing, name);
      if (!(traits & MODELLED) || !read_modelled(&set->modelled, kind + 1, read_count(body), body))
        add_metadata(listing, set, kind, name);
      if (attribute_is(kind, "!tbaa") && may_tag_constant_memory(body))
        add_metadata(listing, set, "!invariant.load", name);
    }
    at = end;
  }
  spelling->metadata = pool_intern(listing->module->pool, kept.items, kept.count);
  spelling->debug = pool_intern(listing->module->pool, debug.items, debug.count);
  vec_free(&kept);
  vec_free(&debug);
  return flags;
}

Text attributes_finish(AttributeSet *set, Listing *listing) {
  Pool *pool = listing->module->pool;
  listing->is_misread |= set->is_incomplete;
  if (set->has_align && !set->modelled.align_log2 && (set->traits & IN_MEMORY))
    buffer_add(&set->abi, "\talign 1");
  set->modelled.abi = pool_intern(pool, set->abi.items, set->abi.count);
  set->modelled.unmodelled = pool_intern(pool, set->unmodelled.items, set->unmodelled.count);
  Text attributes = attributes_intern(pool, &set->modelled);
  vec_free(&set->abi);
  vec_free(&set->unmodelled);
  vec_free(&set->hints);
  *set = (AttributeSet){0};
  return attributes;
}
