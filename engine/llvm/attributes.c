#include "engine/llvm/attributes.h"

#include "engine/ir/token.h"

#include <llvm-c/Core.h>

static const char abi_attributes[] =
    "zeroext\tsignext\tnoext\tinreg\tbyval\tbyref\tsret\tinalloca\tpreallocated\tnest\t"
    "swiftself\tswifterror\tswiftasync\telementtype\timmarg\talignstack";
static const char function_settings[] =
    "uwtable\tnoinline\talwaysinline\tinlinehint\toptsize\tminsize\toptnone\toptdebug\tcold\thot\tssp\t"
    "sspstrong\tsspreq\tnonlazybind\tnoredzone\tnoimplicitfloat\tnomerge\tnobuiltin\tbuiltin\talignstack\t"
    "nocf_check\tnoprofile\tsanitize_address\tsanitize_memory\tsanitize_thread\tnull_pointer_is_valid";
static const char debug_metadata[] = "!dbg\t!DIAssignID\t!llvm.loop\t!heapallocsite";
static const char harmless_metadata[] =
    "!prof\t!unpredictable\t!annotation\t!nontemporal\t!srcloc\t!nosanitize\t!make.implicit\t!irr_loop\t"
    "!misexpect\t!pcsections";

static const char undemanding_promises[] =
    "memory\tnounwind\twillreturn\tspeculatable\tnofree\tnosync\tnocallback\tnorecurse\tmustprogress\ttail\tcaptures\t"
    "nocapture\treadnone\treadonly\twriteonly\tdead_on_unwind\tvscale_range\t!fpmath\t!tbaa\t!noalias\t!alias.scope\t"
    "!llvm.access.group";

static bool token_in(const char *list, const char *token) {
  return words_contain(list, token, (size_t)(token_end(token) - token));
}

void words_add(Buffer *list, const char *word, const char *end) {
  if (words_contain(buffer_string(list), word, (size_t)(end - word)))
    return;
  if (list->count)
    buffer_add_char(list, '\t');
  buffer_append(list, word, (size_t)(end - word));
}

unsigned promises_demand(const Buffer *promises) {
  unsigned demands = 0;
  const char *list = buffer_string(promises), *word;
  while (words_next(&list, &word)) {
    size_t length = strcspn(word, "( \t");
    if (words_contain("nofpclass", word, length))
      demands |= DEMAND_OF_VALUE;
    else if (words_contain("noreturn\tconvergent\tnoalias", word, length))
      demands |= DEMAND_OF_PLACE;
    else if (!words_contain(undemanding_promises, word, length))
      demands |= DEMAND_OF_STATE;
  }
  return demands;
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

// Two sets of ranges on one value are not merged: the second stays a promise.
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

static bool read_modelled(Attributes *attributes, const char *name, const char *argument) {
  if (token_in("noundef", name))
    attributes->noundef = true;
  else if (token_in("nonnull", name))
    attributes->nonnull = true;
  else if (token_in("align", name))
    attributes->align_log2 = MAX(attributes->align_log2, bits_length(read_count(argument) >> 1));
  else if (token_in("dereferenceable", name))
    attributes->dereferenceable = MAX(attributes->dereferenceable, read_count(argument));
  else
    return token_in("range", name) && read_ranges(attributes, argument);
  return true;
}

static bool is_attribute(const char *at) {
  return *at == '"' || LLVMGetEnumAttributeKindForName(at, (size_t)(token_end(at) - at)) != 0;
}

static const char *attribute_end(const char *at) {
  return token_find(starts_with(at, "align ") ? at + strlen("align ") : at, " ,)}");
}

const char *attributes_read(AttributeSet *set, const char *at) {
  for (at = skip_spaces(at); is_attribute(at); at = skip_spaces(attribute_end(at))) {
    set->is_copied |= token_in("byval\tinalloca\tpreallocated", at);
    set->in_memory |= set->is_copied || token_in("byref\tsret", at);
    if (!read_modelled(&set->modelled, at, token_end(at)))
      words_add(token_in(abi_attributes, at) ? &set->abi : &set->promises, at, attribute_end(at));
  }
  return at;
}

void attributes_read_result(AttributeSet *set, const char *at, const char *end, Buffer *others) {
  while ((at = attributes_read(set, at)) < end) {
    const char *after = token_find(at, " ");
    if (others)
      words_add(others, at, after);
    at = after;
  }
}

void attributes_read_group(const Listing *listing, const char *after_arguments, Buffer *promises, Buffer *settings) {
  const char *name = token_find(after_arguments, "#");
  const char *line = *name == '#' ? listing_line(listing, name) : NULL;
  if (!line)
    return;
  for (const char *at = skip_spaces(strchr(line, '{') + 1); *at != '}'; at = skip_spaces(attribute_end(at))) {
    Buffer *list = *at == '"' || token_in(function_settings, at) ? settings : promises;
    if (list)
      words_add(list, at, attribute_end(at));
  }
}

static const char *node_body(const Listing *listing, const char *name) {
  const char *line = listing_line(listing, name), *body = line ? strchr(line, '=') + 2 : "";
  return starts_with(body, "distinct ") ? body + strlen("distinct ") : body;
}

static const char *loop_property(const Listing *listing, const char *loop, const char *opening) {
  for (const char *at = node_body(listing, loop); *at && *at != '\n'; at = token_end(at))
    if (token_is_name(at, token_end(at)) && starts_with(node_body(listing, at), opening))
      return at;
  return NULL;
}

static void add_metadata_promise(Listing *listing, AttributeSet *set, const char *at, const char *end) {
  Buffer promise = {0};
  listing_add_canonical(listing, &promise, at, end);
  words_add(&set->promises, promise.items, promise.items + promise.count);
  vec_free(&promise);
}

// All else that is said of a loop is a hint.
static unsigned read_loop(Listing *listing, AttributeSet *set, const char *loop) {
  const char *parallel = loop_property(listing, loop, "!{!\"llvm.loop.parallel_accesses\"");
  if (parallel)
    add_metadata_promise(listing, set, parallel, token_end(parallel));
  return loop_property(listing, loop, "!{!\"llvm.loop.mustprogress\"") ? FLAG_MUST_PROGRESS : 0;
}

unsigned attributes_read_metadata(Listing *listing, AttributeSet *set, const char *at, Spelling *spelling) {
  Buffer kept = {0}, debug = {0};
  unsigned flags = 0;
  while (starts_with(at, ", !")) {
    const char *kind = at + 2, *name = token_find(kind, " ") + 1, *end = token_find(name, ",");
    buffer_append(token_in(debug_metadata, kind) ? &debug : &kept, at, (size_t)(end - at));
    if (token_in("!llvm.loop", kind))
      flags |= read_loop(listing, set, name);
    if (!token_in(debug_metadata, kind) && !token_in(harmless_metadata, kind) &&
        !read_modelled(&set->modelled, kind + 1, node_body(listing, name)))
      add_metadata_promise(listing, set, kind, end);
    at = end;
  }
  spelling->metadata = pool_intern(listing->module->pool, kept.items, kept.count);
  spelling->debug = pool_intern(listing->module->pool, debug.items, debug.count);
  vec_free(&kept);
  vec_free(&debug);
  return flags;
}

Text attributes_finish(AttributeSet *set, Pool *pool) {
  set->modelled.abi = pool_intern(pool, set->abi.items, set->abi.count);
  set->modelled.promises = pool_intern(pool, set->promises.items, set->promises.count);
  Text attributes = attributes_intern(pool, &set->modelled);
  vec_free(&set->abi);
  vec_free(&set->promises);
  *set = (AttributeSet){0};
  return attributes;
}
