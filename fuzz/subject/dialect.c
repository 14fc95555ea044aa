// The linked LLVM's reader turns old attributes into new ones. For an older release they are turned back, or dropped.
// Poison flags are never touched: without them it would be another function that was checked.
#include "fuzz/subject/subject.h"

#include "engine/ir/token.h"
#include "engine/llvm/passes.h"

static const struct {
  const char *word, *before; // a word that ends in a bracket takes any argument
  unsigned since;
} changes[] = {
    {"captures(none)", "nocapture", 21},
    {"captures(", "", 21},
    {"nocreateundeforpoison", "", 22},
    {"dead_on_return", "", 21},
    {"initializes(", "", 19},
    {"dead_on_unwind", "", 18},
    {"writable", "", 18},
    {"memory(none)", "readnone", 16},
    {"memory(read)", "readonly", 16},
    {"memory(write)", "writeonly", 16},
    {"memory(argmem: read)", "argmemonly readonly", 16},
    {"memory(argmem: write)", "argmemonly writeonly", 16},
    {"memory(argmem: readwrite)", "argmemonly", 16},
    {"memory(", "", 16},
    {"nocallback", "", 15},
    {"allockind(", "", 15},
    {"allocptr", "", 15},
    {"allocalign", "", 15},
    {"uwtable(", "uwtable", 15},
};

static const char *add_older_word(Buffer *out, const char *at, unsigned version) {
  const char *end = token_end(at);
  if (*end == '(')
    end = token_group_end(end);
  for (size_t i = 0; i < COUNT_OF(changes); i++) {
    size_t length = strlen(changes[i].word);
    if (version >= changes[i].since || !starts_with(at, changes[i].word) ||
        (changes[i].word[length - 1] != '(' && at + length != end) || *end == ':')
      continue;
    buffer_add(out, changes[i].before);
    return end;
  }
  return NULL;
}

// splat (i16 1) in a vector of known length, written out.
static const char *add_splat(Buffer *out, const char *at, unsigned lanes) {
  const char *open = at + strlen("splat "), *end = token_group_end(open);
  for (unsigned i = 0; i < lanes; i++)
    buffer_printf(out, "%s%.*s", i ? ", " : "<", (int)(end - open - 2), open + 1);
  buffer_add_char(out, '>');
  return end;
}

void text_for_version(Buffer *out, const char *text, unsigned version) {
  if (version >= llvm_major_version()) {
    buffer_add(out, text);
    return;
  }
  unsigned lanes = 0;
  for (const char *at = text, *end; *at; at = end) {
    if (*at == '<' && at[1] >= '1' && at[1] <= '9')
      lanes = (unsigned)strtoul(at + 1, NULL, 10);
    end = *at < 'a' || *at > 'z'                       ? NULL
          : version < 18 && starts_with(at, "splat (") ? add_splat(out, at, lanes)
                                                       : add_older_word(out, at, version);
    if (end)
      continue;
    end = *at == ';' ? at + strcspn(at, "\n") : token_end(at);
    // An attribute group must not be left empty.
    if (*at == '{' && out->count > 2 && out->items[out->count - 2] == '=')
      buffer_add(out, "{ \"widen\"");
    else
      buffer_append(out, at, (size_t)(end - at));
  }
}
