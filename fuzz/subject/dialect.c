// The linked LLVM's reader turns old attributes and intrinsics into new ones. For an older release they are turned
// back, or dropped. Poison flags are never touched: without them it would be another function that was checked.
#include "fuzz/subject/tool.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"
#include "engine/llvm/outline.h"
#include "engine/llvm/passes.h"
#include "engine/llvm/tidy.h"

enum { MEMORY_SINCE = 16, SPLAT_SINCE = 18, ERRNO_MEMORY_SINCE = 21 };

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
    {"nocallback", "", 15},
    {"allockind(", "", 15},
    {"allocptr", "", 15},
    {"allocalign", "", 15},
    {"uwtable(", "uwtable", 15},
};

typedef enum { MODREF_NONE = 0, MODREF_READ = 1, MODREF_WRITE = 2, MODREF_ANY = 3 } ModRef;
static const char *const access_names[] = {"none", "read", "write", "readwrite"};

static ModRef access_at(const char *at) {
  for (ModRef access = MODREF_ANY; access > MODREF_NONE; access--)
    if (starts_with(at, access_names[access]))
      return access;
  return MODREF_NONE;
}

// In memory(...), a location that is not named has the access that comes first.
static ModRef access_to(const char *location, const char *list, const char *end) {
  const char *named = memmem(list, (size_t)(end - list), location, strlen(location));
  return access_at(named ? named + strlen(location) : list);
}

// A location that the release lacks is part of a larger one there.
static const char *add_memory(Buffer *out, const char *at, unsigned version) {
  static const char *const old_names[] = {"readnone", "readonly", "writeonly", ""};
  const char *list = at + strlen("memory("), *end = token_group_end(list - 1);
  ModRef other = access_at(list), arguments = access_to("argmem: ", list, end),
         error_number = access_to("errnomem: ", list, end),
         hidden = access_to("inaccessiblemem: ", list, end) | access_to("target_mem0: ", list, end) |
                  access_to("target_mem1: ", list, end);
  if (version < ERRNO_MEMORY_SINCE)
    other |= error_number;
  if (version >= MEMORY_SINCE) {
    buffer_printf(out, "memory(%s, argmem: %s, inaccessiblemem: %s", access_names[other], access_names[arguments],
                  access_names[hidden]);
    if (version >= ERRNO_MEMORY_SINCE)
      buffer_printf(out, ", errnomem: %s", access_names[error_number]);
    buffer_add_char(out, ')');
    return end;
  }
  if (!other && arguments)
    buffer_add(out, hidden ? "inaccessiblemem_or_argmemonly " : "argmemonly ");
  else if (!other && hidden)
    buffer_add(out, "inaccessiblememonly ");
  buffer_add(out, old_names[other | arguments | hidden]);
  return end;
}

static const char *add_older_word(Buffer *out, const char *at, unsigned version) {
  if (starts_with(at, "memory("))
    return add_memory(out, at, version);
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

static void respell_words(Buffer *out, const char *text, unsigned version) {
  unsigned lanes = 0;
  for (const char *at = text, *end; *at; at = end) {
    if (*at == '<' && at[1] >= '1' && at[1] <= '9')
      lanes = (unsigned)strtoul(at + 1, NULL, 10);
    end = NULL;
    if (version < SPLAT_SINCE && starts_with(at, "splat ("))
      end = add_splat(out, at, lanes);
    else if (*at >= 'a' && *at <= 'z')
      end = add_older_word(out, at, version);
    if (end)
      continue;
    end = *at == ';' ? at + strcspn(at, "\n") : token_end(at);
    // An attribute group must not be left empty. This word means nothing to a pass or to the checker.
    if (*at == '{' && out->count > 2 && out->items[out->count - 2] == '=')
      buffer_add(out, "{ \"inline-remark\"");
    else
      buffer_append(out, at, (size_t)(end - at));
  }
}

typedef struct {
  const char *name;
  unsigned since;
  enum { HAD_NO_SUFFIX, HAD_SIZE, HAD_ALIGNMENT } before;
  unsigned pointer; // the operand that the alignment followed
} IntrinsicChange;

static const IntrinsicChange intrinsic_changes[] = {
    {"@llvm.lifetime.start", 22, HAD_SIZE, 0},    {"@llvm.lifetime.end", 22, HAD_SIZE, 0},
    {"@llvm.masked.load", 22, HAD_ALIGNMENT, 0},  {"@llvm.masked.gather", 22, HAD_ALIGNMENT, 0},
    {"@llvm.masked.store", 22, HAD_ALIGNMENT, 1}, {"@llvm.masked.scatter", 22, HAD_ALIGNMENT, 1},
    {"@llvm.va_start", 19, HAD_NO_SUFFIX, 0},     {"@llvm.va_end", 19, HAD_NO_SUFFIX, 0},
    {"@llvm.va_copy", 19, HAD_NO_SUFFIX, 0},      {"@llvm.stacksave", 18, HAD_NO_SUFFIX, 0},
    {"@llvm.stackrestore", 18, HAD_NO_SUFFIX, 0},
};

static const IntrinsicChange *intrinsic_change(const char *name, unsigned version) {
  for (const IntrinsicChange *c = intrinsic_changes; c < intrinsic_changes + COUNT_OF(intrinsic_changes); c++)
    if (version < c->since && starts_with(name, c->name) && name[strlen(c->name)] == '.' && *token_end(name) == '(')
      return c;
  return NULL;
}

// Adds the name and as many operands as change, and returns where the others go on.
static const char *add_older_call(Buffer *out, const char *name, const IntrinsicChange *change, bool is_declaration) {
  const char *operand = token_end(name) + 1;
  if (change->before == HAD_NO_SUFFIX) {
    buffer_printf(out, "%s(", change->name);
    return operand;
  }
  if (change->before == HAD_SIZE) {
    buffer_printf(out, "%.*s%s, ", (int)(operand - name), name, is_declaration ? "i64" : "i64 -1");
    return operand;
  }
  for (unsigned i = 0; i < change->pointer; i++)
    operand = token_find(operand, ",") + 1;
  const char *end = token_find(operand, ","),
             *align = memmem(operand, (size_t)(end - operand), " align ", strlen(" align "));
  char *rest = NULL;
  unsigned long bytes = align ? strtoul(align + strlen(" align "), &rest, 10) : 1;
  buffer_append(out, name, (size_t)((align ? align : end) - name));
  if (align)
    buffer_append(out, rest, (size_t)(end - rest));
  buffer_add(out, ", i32");
  if (!is_declaration)
    buffer_printf(out, " %lu", bytes);
  return end;
}

static void respell_intrinsics(Buffer *out, const char *text, unsigned version) {
  for (const char *at = text, *line = text, *end; *at; at = end) {
    const IntrinsicChange *change = *at == '@' ? intrinsic_change(at, version) : NULL;
    end = change ? add_older_call(out, at, change, starts_with(line, "declare ")) : token_end(at);
    if (!change)
      buffer_append(out, at, (size_t)(end - at));
    if (*at == '\n')
      line = end;
  }
}

// An upgrade may leave a declaration behind that no release accepts.
static void remove_unused_intrinsics(Buffer *out, const char *text) {
  Outline outline = outline_of(text);
  VEC_EACH (entity, &outline) {
    bool is_needed = !entity->name || entity->body || !starts_with(entity->start, "declare ") ||
                     !starts_with(entity->name, "@llvm.");
    for (const Entity *user = outline.items; !is_needed && user != outline.items + outline.count; user++)
      is_needed = user != entity && entity_mentions(user, entity->name);
    if (!is_needed)
      entity->fate = ENTITY_REMOVED;
  }
  outline_print(out, &outline);
  vec_free(&outline);
}

void text_for_version(Buffer *out, const char *text, unsigned version) {
  if (version >= llvm_major_version()) {
    buffer_add(out, text);
    return;
  }
  Buffer used = {0}, respelled = {0};
  remove_unused_intrinsics(&used, text);
  if (used.count)
    remove_debug_information(&used);
  respell_intrinsics(&respelled, buffer_string(&used), version);
  respell_words(out, buffer_string(&respelled), version);
  vec_free(&used);
  vec_free(&respelled);
}

static uint64_t token_hash(const char *at) { return hash_bytes(at, (size_t)(token_end(at) - at)); }

static int type_length(const char *type) { return (int)(token_group_end(type) - type); }

// llc 13 makes its context before it reads -force-opaque-pointers. It takes ptr, but a global or an alloca is typed.
static void cast_typed_pointers(Buffer *out, const char *text) {
  Map types = {0}; // from a variable to the offset of its type
  for (const char *line = text; *line; line = next_line(line))
    if (*line == '@' && *token_find(token_end(line), "[") == '[')
      map_put(&types, token_hash(line), (uint32_t)(token_find(token_end(line), "[") - text));
  for (const char *at = text, *end; *at; at = end) {
    end = token_end(at);
    uint32_t type = *at == '@' && !starts_with(end, " = ") ? map_get(&types, token_hash(at)) : 0;
    if (type) {
      buffer_printf(out, "bitcast (%.*s* %.*s to ptr)", type_length(text + type), text + type, (int)(end - at), at);
    } else if (*at == '%' && starts_with(end, " = alloca ")) {
      const char *allocated = end + strlen(" = alloca ");
      int length = (int)(token_find(allocated, ",") - allocated);
      buffer_printf(out, "%%widen.typed%u%.*s\n  %.*s = bitcast %.*s* %%widen.typed%u to ptr", (unsigned)(at - text),
                    (int)(line_end(end) - end), end, (int)(end - at), at, length, allocated, (unsigned)(at - text));
      end = line_end(end);
    } else {
      buffer_append(out, at, (size_t)(end - at));
    }
  }
  map_free(&types);
}

void text_for_llc(Buffer *out, const char *text, unsigned version) {
  Buffer cast = {0};
  if (version <= LAST_WITH_TYPED_GLOBALS)
    cast_typed_pointers(&cast, text);
  text_for_version(out, cast.count ? cast.items : text, version);
  vec_free(&cast);
}
