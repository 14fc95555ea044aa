#include "engine/llvm/listing.h"

#include "engine/ir/token.h"

enum { MAX_EXPANSION_DEPTH = 200 };

static Text intern_token(Pool *pool, const char *token) {
  return pool_intern(pool, token, (size_t)(token_end(token) - token));
}

// A function is only ever mentioned, so a definition becomes a declaration.
static void add_declaration(Buffer *out, const char *line) {
  static const char dropped[] =
      "define\tdeclare\tprivate\tinternal\tavailable_externally\tlinkonce\tlinkonce_odr\tweak\tweak_odr";
  const char *at = line, *end;
  buffer_add(out, "declare");
  for (bool named = false; !named; at = skip_spaces(end)) {
    end = token_find(at, " ");
    named = *at == '@';
    if (*at != '!' && !words_contain(dropped, at, (size_t)(end - at)))
      buffer_printf(out, " %.*s", (int)(end - at), at);
  }
  // What follows the arguments is kept if a caller can tell it.
  for (bool is_argument = false; *at && *at != '\n' && *at != '{'; at = skip_spaces(end)) {
    end = token_find(at, " ");
    bool is_kept = is_argument || *at == '#' || attribute_is(at, "addrspace") || attribute_is(at, "unnamed_addr") ||
                   attribute_is(at, "local_unnamed_addr");
    is_argument = attribute_is(at, "align");
    if (is_kept || is_argument)
      buffer_printf(out, " %.*s", (int)(end - at), at);
  }
}

static void add_global(Buffer *out, const char *line) {
  for (const char *at = line; *at && *at != '\n'; at = skip_spaces(token_find(at, " "))) {
    if (starts_with(at, "global ") || starts_with(at, "constant "))
      break;
    if (starts_with(at, "alias ") || starts_with(at, "ifunc ")) {
      buffer_printf(out, "%.*s = external global [0 x i8]", (int)(token_end(line) - line), line);
      return;
    }
  }
  for (const char *at = line, *end; *at && *at != '\n'; at = end) {
    end = token_find(at + 1 - (at == line), ",");
    if (!starts_with(at, ", !") && !starts_with(at, ", comdat"))
      buffer_append(out, at, (size_t)(end - at));
  }
}

static void add_entity(Listing *listing, const char *name, const char *line, Buffer *scratch) {
  Module *module = listing->module;
  Text key = intern_token(module->pool, name);
  map_put(&listing->lines, key, (uint32_t)(line - module->text) + 1);
  buffer_truncate(scratch, 0);
  if (*line == 'd')
    add_declaration(scratch, line);
  else if (*line == '@')
    add_global(scratch, line);
  else
    buffer_append(scratch, line, (size_t)(line_end(line) - line));
  map_put(&module->entities, key, pool_intern(module->pool, scratch->items, scratch->count));
}

static bool is_debug_node(const char *line) {
  const char *body = token_end(line) + strlen(" = ");
  return starts_with(body, "!DI") || starts_with(body, "distinct !DI");
}

void listing_build(Listing *listing, Module *module) {
  *listing = (Listing){.module = module};
  Buffer scratch = {0};
  for (const char *line = module->text; *line; line = next_line(line)) {
    if (starts_with(line, "define ") || starts_with(line, "declare ")) {
      vec_push(&listing->functions, line);
      add_entity(listing, token_find(line, "@"), line, &scratch);
    } else if (starts_with(line, "attributes #")) {
      add_entity(listing, strchr(line, '#'), line, &scratch);
    } else if (token_is_name(line, token_end(line)) && !is_debug_node(line)) {
      if (*line == '@' || *line == '%')
        vec_push(*line == '@' ? &listing->globals : &listing->types, line);
      add_entity(listing, line, line, &scratch);
    }
  }
  vec_free(&scratch);
}

void listing_free(Listing *listing) {
  vec_free(&listing->globals);
  vec_free(&listing->functions);
  vec_free(&listing->types);
  map_free(&listing->lines);
  map_free(&listing->canonical);
}

const char *listing_line(const Listing *listing, const char *name) {
  uint32_t offset = map_get(&listing->lines, pool_find(listing->module->pool, name, (size_t)(token_end(name) - name)));
  return offset ? listing->module->text + offset - 1 : NULL;
}

void listing_begin_function(Listing *listing) {
  map_clear(&listing->canonical);
  listing->distinct_count = 0;
}

static void add_canonical(Listing *listing, Buffer *out, const char *text, const char *end, unsigned depth);

// A distinct node stands for its place among the distinct nodes that the function has mentioned so far.
static Text meaning_of(Listing *listing, const char *name, const char *line, unsigned depth) {
  Pool *pool = listing->module->pool;
  Text key = intern_token(pool, name), known = map_get(&listing->canonical, key);
  if (known)
    return known;
  const char *body = token_find(line, "=") + 2;
  Buffer meaning = {0};
  if (starts_with(body, "distinct "))
    buffer_printf(&meaning, "%u ", listing->distinct_count++);
  else if (depth > MAX_EXPANSION_DEPTH)
    buffer_printf(&meaning, "%p %u", (void *)listing->module, key);
  map_put(&listing->canonical, key, meaning.count ? pool_string(pool, meaning.items) : key); // ends a cycle
  if (depth <= MAX_EXPANSION_DEPTH)
    add_canonical(listing, &meaning, body, line_end(body), depth + 1);
  known = pool_intern(pool, meaning.items, meaning.count);
  map_put(&listing->canonical, key, known);
  vec_free(&meaning);
  return known;
}

static void add_canonical(Listing *listing, Buffer *out, const char *text, const char *end, unsigned depth) {
  for (const char *at = text, *after; at < end; at = after) {
    after = token_end(at);
    const char *line = *at != '@' && token_is_name(at, after) ? listing_line(listing, at) : NULL;
    if (line)
      buffer_printf(out, "<%u>", meaning_of(listing, at, line, depth));
    else
      buffer_append(out, at, (size_t)(after - at));
  }
}

void listing_add_canonical(Listing *listing, Buffer *out, const char *text, const char *end) {
  add_canonical(listing, out, text, end, 0);
}
