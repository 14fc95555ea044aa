// Adding and removing attributes, metadata and calling conventions.
#include "fuzz/sketch/grow.h"

#include "engine/ir/attribute_table.h"
#include "engine/ir/token.h"

enum { FIRST_NODE = 1000000, NEWEST_WORDS_SINCE = 22 };

static Text spliced(Pool *pool, Text text, size_t offset, size_t dropped, const char *words) {
  const char *old = pool_get(pool, text);
  char *joined = format_string("%.*s%s%s", (int)offset, old, words, old + offset + dropped);
  text = pool_string(pool, joined);
  free(joined);
  return text;
}

static void expand(Buffer *out, Grower *g, const char *text, Text type, unsigned node) {
  Pool *pool = g->sketch->pool;
  Text element = text_element(pool, type);
  unsigned bits = text_shape(pool, type).bits;
  Bits low = notable_bits(g->random, MAX(bits, 1)), high = notable_bits(g->random, MAX(bits, 1));
  high += !((high ^ low) & bits_mask(bits));
  for (const char *at = text; *at; at++) {
    if (*at == '`')
      add_choice(out, &at, g->random);
    else if (*at == '@' && at++)
      buffer_printf(out, "!%u", node);
    else if (*at == 'E')
      buffer_add(out, pool_get(pool, element));
    else if (*at == 'L' || *at == 'H')
      buffer_add(out, pool_get(pool, integer_constant(pool, element, *at == 'L' ? low : high)));
    else
      buffer_add_char(out, *at);
  }
}

// A node is numbered by its contents, so functions that are put together agree on it.
static void spell(Buffer *out, Grower *g, Decoration decoration, Text type) {
  Sketch *s = g->sketch;
  unsigned node = 0;
  if (decoration.node) {
    Random choices = *g->random;
    Buffer line = {0};
    expand(&line, g, decoration.node, type, 0);
    node = FIRST_NODE + (unsigned)(hash_bytes(line.items, line.count) % FIRST_NODE);
    *g->random = choices;
    buffer_truncate(&line, 0);
    buffer_printf(&line, "!%u = ", node);
    expand(&line, g, decoration.node, type, node);
    id_list_add_once(&s->entities, pool_string(s->pool, line.items));
    vec_free(&line);
  }
  expand(out, g, decoration.sites == ON_LATCH ? "!llvm.loop @1" : decoration.text, type, node);
  if (*decoration.text == '"' && !strchr(decoration.text, '='))
    buffer_add(out, "=\"true\"");
}

static bool suits(const Sketch *s, Decoration decoration, Text type, Text present) {
  TypeShape shape = text_shape(s->pool, type);
  const char *word = decoration.sites == ON_LATCH ? "!llvm.loop" : decoration.text;
  bool takes_lanes = strstr(word, "range") || starts_with(word, "nofpclass") || starts_with(word, "noundef");
  if (memmem(sketch_text(s, present), pool_size(s->pool, present), word, (size_t)(token_end(word) - word)))
    return false;
  if (decoration.sites & ON_VALUE && shape.sort == SORT_VOID)
    return false;
  return !decoration.sorts || (strchr(decoration.sorts, (int)shape.sort) && (!shape.lanes || takes_lanes));
}

static unsigned line_sites(const Sketch *s, const SketchLine *line) {
  if (line->kind == LINE_CALL)
    return strstr(sketch_text(s, line->form), "@llvm.") ? ON_RESULT : ON_RESULT | ON_CALL;
  if (line_is(s, line, "br"))
    return line->count > 1 ? ON_BRANCH | ON_LATCH : ON_LATCH;
  if (line_is(s, line, "select"))
    return ON_BRANCH;
  if (line->kind == LINE_MEMORY)
    return line_is(s, line, "load") ? ON_LOAD : line_is(s, line, "store") ? ON_STORE : 0;
  return line->kind == LINE_BINARY ? ON_ARITHMETIC : 0;
}

typedef struct {
  Text *text;
  Text type;
  size_t offset;
  const char *before, *after;
} Place;

static Place place_in_line(const Sketch *s, SketchLine *line, Decoration decoration) {
  const char *form = sketch_text(s, line->form), *type = form;
  Place place = {&line->form, line_is(s, line, "store") ? sketch_operand(s, line, 0)->type : line->type, strlen(form),
                 ", ", ""};
  if (*decoration.text == '!' || decoration.sites == ON_LATCH)
    return place;
  if (decoration.sites & ON_CALL) {
    const char *callee = token_find(form, "@\1");
    return (Place){&line->form, line->type, (size_t)(token_group_end(token_find(callee, "(")) - form), " ", ""};
  }
  while (*type && !spelled_type_end(type) && *type != '%')
    type = token_find(type + 1, " ") + (*token_find(type + 1, " ") != 0);
  return (Place){&line->form, line->type, (size_t)(type - form), "", " "};
}

static bool suits_parameter(const Sketch *s, Decoration decoration, const SketchParameter *parameter) {
  if (starts_with(decoration.text, "inalloca"))
    return parameter == &vec_last(&s->parameters);
  if (starts_with(decoration.text, "sret"))
    return parameter == s->parameters.items && text_shape(s->pool, s->result).sort == SORT_VOID;
  return parameter->type == s->result || !starts_with(decoration.text, "returned");
}

bool sketch_decorate_with(Grower *g, Decoration decoration) {
  Sketch *s = g->sketch;
  VEC(Place) places = {0};
  VEC_EACH (parameter, &s->parameters)
    if ((decoration.sites & ON_PARAMETER) && suits_parameter(s, decoration, parameter))
      vec_push(&places, (Place){&parameter->attributes, parameter->type, 0, "", " "});
  if (decoration.sites & ON_RESULT)
    vec_push(&places, (Place){&s->head, s->result, pool_size(s->pool, s->head), "", " "});
  bool has_size = s->parameters.count && *sketch_text(s, s->parameters.items->type) == 'i';
  if ((decoration.sites & ON_FUNCTION) && (has_size || !starts_with(decoration.text, "allocsize")))
    vec_push(&places, (Place){&s->ending, 0, 0, "", " "});
  VEC_EACH (line, &s->lines)
    if (line_sites(s, line) & decoration.sites)
      vec_push(&places, place_in_line(s, line, decoration));
  for (uint32_t i = places.count; i--;)
    if (!suits(s, decoration, places.items[i].type, *places.items[i].text))
      vec_remove(&places, i);
  bool has_place = places.count;
  if (has_place) {
    Place place = places.items[random_below(g->random, places.count)];
    Buffer words = {0};
    buffer_add(&words, place.before);
    spell(&words, g, decoration, place.type);
    buffer_add(&words, place.after);
    *place.text = spliced(s->pool, *place.text, place.offset, 0, words.items);
    vec_free(&words);
  }
  vec_free(&places);
  return has_place;
}

static bool add_convention(Grower *g) {
  Sketch *s = g->sketch;
  if (strstr(sketch_text(s, s->head), "cc ") || s->variadic)
    return false;
  Buffer word = {0};
  char *choices = format_string("`%s", calling_conventions);
  add_choice(&word, &(const char *){choices}, g->random);
  s->head = spliced(s->pool, s->head, 0, 0, word.items);
  vec_free(&word);
  free(choices);
  return true;
}

// Most draws go to the words that have a meaning for the checker. An older release gets only words that all have.
bool sketch_decorate(Grower *g) {
  if (random_percent(g->random, 2))
    return add_convention(g);
  unsigned wanted = random_percent(g->random, 70) ? MODELLED : random_percent(g->random, 70) ? MAKES_UB : ~0U;
  for (unsigned attempt = 0; attempt < attribute_count; attempt++) {
    size_t row = random_below(g->random, (uint32_t)attribute_count);
    const char *name = attribute_table[row].name;
    bool is_readable = g->version >= NEWEST_WORDS_SINCE ||
                       listed_word("align nonnull dereferenceable noundef noalias readonly !range !nonnull !noundef "
                                   "nounwind willreturn mustprogress optsize !prof !tbaa",
                                   name, strlen(name));
    if ((attribute_table[row].traits & wanted) && is_readable && sketch_decorate_with(g, decoration_of(row)))
      return true;
  }
  return false;
}

static void extend_if_narrow(Pool *pool, Text *attributes, Text type, const char *word) {
  TypeShape shape = text_shape(pool, type);
  if (shape_is_integer(shape) && !shape.lanes && shape.bits <= 32 && !strstr(pool_get(pool, *attributes), "ext "))
    *attributes = spliced(pool, *attributes, pool_size(pool, *attributes), 0, word);
}

void sketch_extend_narrow_values(Sketch *s, Random *random) {
  const char *word = random_percent(random, 65) ? "zeroext " : "signext ";
  extend_if_narrow(s->pool, &s->head, s->result, word);
  VEC_EACH (parameter, &s->parameters)
    extend_if_narrow(s->pool, &parameter->attributes, parameter->type, word);
}

bool sketch_undecorate(Grower *g) {
  Sketch *s = g->sketch;
  VEC(Text *) texts = {0};
  VEC_EACH (parameter, &s->parameters)
    if (parameter->attributes)
      vec_push(&texts, &parameter->attributes);
  VEC_EACH (line, &s->lines)
    if (strstr(sketch_text(s, line->form), ", !"))
      vec_push(&texts, &line->form);
  if (s->head)
    vec_push(&texts, &s->head);
  if (s->ending && !strstr(sketch_text(s, s->ending), "personality") && !strstr(sketch_text(s, s->ending), "gc "))
    vec_push(&texts, &s->ending);
  bool has_any = texts.count;
  if (has_any) {
    Text *text = texts.items[random_below(g->random, texts.count)];
    const char *old = sketch_text(s, *text), *metadata = strstr(old, ", !");
    *text = metadata ? pool_intern(s->pool, old, (size_t)(metadata - old)) : 0;
  }
  vec_free(&texts);
  return has_any;
}
