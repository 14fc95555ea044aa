#include "engine/llvm/outline.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"

static const char *token_or_comment_end(const char *at) { return *at == ';' ? line_end(at) : token_end(at); }

static bool is_word(const char *at, const char *word) {
  return starts_with(at, word) && token_end(at) == at + strlen(word);
}

static bool is_one_of(const char *at, const char *const *words) {
  while (*words && !is_word(at, *words))
    words++;
  return *words != NULL;
}

// An entity ends with its line, unless a bracket is open or it is a definition that still lacks its body.
static Entity read_entity(const char *start) {
  const char *first = start + strspn(start, " \t"), *at = first;
  bool defines = is_word(first, "define");
  char sigil = is_word(first, "attributes") ? '#' : '@';
  bool seeks_name = defines || sigil == '#' || is_word(first, "declare");
  Entity entity = {.start = start, .name = *first && strchr("@%!", *first) ? first : NULL};
  for (long depth = 0; *at; at = token_or_comment_end(at)) {
    if (depth <= 0 && at != first && is_word(at, "define"))
      break;
    if (depth <= 0 && *at == '\n' && (!defines || entity.body)) {
      at++;
      break;
    }
    if (seeks_name && !entity.name && *at == sigil)
      entity.name = at;
    if (defines && entity.name && !entity.body && !depth && *at == '{')
      entity.body = at;
    depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
  }
  entity.end = at;
  return entity;
}

Outline outline_of(const char *text) {
  Outline outline = {0};
  for (const char *at = text; *at; at = vec_last(&outline).end)
    vec_push(&outline, read_entity(at));
  return outline;
}

// Where a definition's header goes on to what a declaration may not have.
static const char *declaration_end(const Entity *entity) {
  static const char *const words[] = {"comdat", "prefix", "prologue", "personality", NULL};
  const char *at = entity->name;
  while (at < entity->body && *at != '!' && !is_one_of(at, words))
    at = token_or_comment_end(at);
  return at;
}

static const char *add_declaration(Buffer *out, const Entity *entity) {
  static const char *const linkages[] = {
      "private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", NULL};
  const char *at = skip_spaces(token_end(strstr(entity->start, "define"))), *end = declaration_end(entity);
  if (is_one_of(at, linkages))
    at = token_end(at);
  buffer_printf(out, "declare %.*s", (int)(end - at), at);
  return end;
}

void outline_print(Buffer *out, const Outline *outline) {
  VEC_EACH (entity, outline) {
    if (entity->fate == ENTITY_KEPT) {
      buffer_append(out, entity->start, (size_t)(entity->end - entity->start));
      continue;
    }
    const char *at = entity->fate == ENTITY_DECLARED ? add_declaration(out, entity) : entity->start;
    for (; at < entity->end; at++)
      if (*at == '\n')
        buffer_add_char(out, '\n');
  }
}

bool entity_mentions(const Entity *entity, const char *name) {
  if (entity->fate == ENTITY_REMOVED)
    return false;
  const char *end = entity->fate == ENTITY_DECLARED ? declaration_end(entity) : entity->end;
  size_t length = (size_t)(token_end(name) - name);
  for (const char *at = entity->start; (at = memmem(at, (size_t)(end - at), name, length)); at++)
    if (token_end(at) == at + length)
      return true;
  return false;
}
