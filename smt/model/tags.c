// A node of metadata is written <N>, where N is the number of its own text in the pool.
#include "smt/model/tags.h"

#include "engine/ir/token.h"

enum { MAX_TYPE_DEPTH = 64 };

static const char *tag_word(const Function *f, Value v, const char *kind) {
  return words_find(ir_text(f, ir_attributes(f, v)->unmodelled), kind);
}

static const char *scope_list(const Function *f, Value v, const char *kind) {
  const char *word = tag_word(f, v, kind);
  return word ? strchr(word, '{') : NULL;
}

// Whether there are some scopes in the first list, and all are in the second.
static bool scopes_are_among(const char *scopes, const char *others) {
  if (!scopes || !others || scopes[1] != '<')
    return false;
  for (const char *at = scopes + 1; *at == '<'; at += strspn(at, ", ")) {
    size_t length = (size_t)(token_group_end(at) - at);
    if (!memmem(others, strcspn(others, "}"), at, length))
      return false;
    at += length;
    if (*at == '}')
      return true;
  }
  return false;
}

bool scopes_keep_apart(const Function *f, Value scoped, Value other) {
  return scopes_are_among(scope_list(f, scoped, "!alias.scope"), scope_list(f, other, "!noalias"));
}

bool same_scopes(const Function *f, Value a, Value b) {
  const char *first = scope_list(f, a, "!alias.scope"), *second = scope_list(f, b, "!alias.scope");
  return scopes_are_among(first, second) &&
         scopes_are_among(second, first); // NOLINT(readability-suspicious-call-argument): both ways
}

bool excludes_own_scope(const Function *f, Value v) {
  const char *scopes = scope_list(f, v, "!alias.scope"), *excluded = scope_list(f, v, "!noalias");
  for (const char *at = scopes && excluded ? scopes + 1 : ""; *at == '<'; at += strspn(at, ", ")) {
    if (memmem(excluded, strcspn(excluded, "}"), at, (size_t)(token_group_end(at) - at)))
      return true;
    at = token_group_end(at);
  }
  return false;
}

bool declares_scopes(const Function *f) {
  VEC_EACH (node, &f->nodes)
    if (node->state == NODE_PLACED && operation_calls(&node->operation, CALL_SCOPE_DECLARATION))
      return true;
  return false;
}

bool has_tags(const Function *f, Value v) { return ir_attributes(f, v)->traits & TAGS_ACCESS; }
bool has_scopes(const Function *f, Value v) { return tag_word(f, v, "!alias.scope") || tag_word(f, v, "!noalias"); }

typedef struct {
  Text type; // 0 if there is none
  uint64_t offset;
} Member;

typedef struct {
  Member place; // in the base type
  Text accessed;
} TypeTag;

// Reads "<N>" and ", i64 OFFSET", if that follows.
static Member read_member(const char **at) {
  char *end;
  if (**at != '<')
    return (Member){0};
  Member member = {.type = (Text)strtoul(*at + 1, &end, 10)};
  *at = end + 1;
  if (starts_with(*at, ", i64 ")) {
    member.offset = strtoull(*at + strlen(", i64 "), &end, 10);
    *at = end;
  }
  *at += strspn(*at, ", ");
  return member;
}

static TypeTag type_tag(const Function *f, Value v) {
  const char *word = tag_word(f, v, "!tbaa"), *at = word ? word + strlen("!tbaa ") : "";
  at = ir_text(f, read_member(&at).type);
  if (!starts_with(at, "!{"))
    return (TypeTag){0};
  at += strlen("!{");
  Member base = read_member(&at), accessed = read_member(&at);
  return accessed.type ? (TypeTag){{base.type, accessed.offset}, accessed.type} : (TypeTag){0};
}

typedef struct {
  Member steps[MAX_TYPE_DEPTH];
  uint32_t count; // 0 if it does not end at a root, as in the newer format, which is not read
} Ancestry;

// The LangRef's Parent relation: into the member at the offset, and from a scalar to its parent.
static Ancestry ancestry_of(const Pool *pool, Member place) {
  Ancestry line = {0};
  while (line.count < MAX_TYPE_DEPTH && starts_with(pool_get(pool, place.type), "!{!\"")) {
    const char *at = token_find(pool_get(pool, place.type) + strlen("!{"), ",}");
    line.steps[line.count++] = place;
    if (*at != ',')
      return line;
    at += strlen(", ");
    Member inside = {0};
    for (Member member; (member = read_member(&at)).type;)
      inside = member.offset <= place.offset ? member : inside;
    place = (Member){inside.type, place.offset - inside.offset};
  }
  return (Ancestry){0};
}

// LLVM also lets an access of a whole structure meet each of its members.
static bool leads_to(const Ancestry *line, TypeTag own, TypeTag other) {
  for (uint32_t i = 0; i < line->count; i++)
    if (line->steps[i].type == other.place.type &&
        (line->steps[i].offset == other.place.offset || other.place.type == other.accessed ||
         other.place.type == own.accessed))
      return true;
  return false;
}

static bool has_members(const Pool *pool, Text type) {
  Ancestry line = ancestry_of(pool, (Member){type, 0});
  for (uint32_t i = 0; i < line.count; i++) {
    const char *at = token_find(pool_get(pool, line.steps[i].type) + strlen("!{"), ",}");
    at += strspn(at, ", ");
    read_member(&at);
    if (*at == '<')
      return true;
  }
  return !line.count;
}

bool types_keep_apart(const Function *f, Value a, Value b) {
  TypeTag first = type_tag(f, a), second = type_tag(f, b);
  if (!first.accessed || !second.accessed || has_members(ir_pool(f), first.accessed) ||
      has_members(ir_pool(f), second.accessed))
    return false;
  Ancestry own = ancestry_of(ir_pool(f), first.place), other = ancestry_of(ir_pool(f), second.place);
  return own.count && other.count && own.steps[own.count - 1].type == other.steps[other.count - 1].type &&
         !leads_to(&own, first, second) && !leads_to(&other, second, first);
}

// What meets the source's tag lies on one line with it, and so with a scalar type further along that line.
static bool is_more_generic(const Pool *pool, TypeTag generic, TypeTag tag) {
  Ancestry line = ancestry_of(pool, (Member){tag.accessed, 0});
  return generic.accessed && generic.place.type == generic.accessed && !has_members(pool, tag.accessed) &&
         leads_to(&line, tag, generic);
}

bool tags_imply(const Function *source, Value from, const Function *target, Value to) {
  const char *list = ir_text(target, ir_attributes(target, to)->unmodelled), *word;
  for (size_t length; (length = words_next(&list, &word));) {
    bool is_implied =
        !(attribute_traits(word) & TAGS_ACCESS) ||
        words_contain(ir_text(source, ir_attributes(source, from)->unmodelled), word, length) ||
        (attribute_is(word, "!noalias") &&
         (strchr(word, '{')[1] == '}' || scopes_are_among(strchr(word, '{'), scope_list(source, from, "!noalias")))) ||
        (attribute_is(word, "!tbaa") && is_more_generic(ir_pool(target), type_tag(target, to), type_tag(source, from)));
    if (!is_implied)
      return false;
  }
  return true;
}
