// From a row of the catalogue to lines of a sketch, whose operands are still holes.
#include "fuzz/sketch/grow.h"

#include <ctype.h>

enum { ATTEMPTS = 8, RECIPE_LOCALS = 10, DEFAULT_ROOM = 4, FAVOURITE_PERCENT = 22 };

static unsigned usual_width(Random *random) {
  static const unsigned usual[] = {8, 8, 8, 8, 8, 16, 16, 32, 32, 32, 32, 32, 64, 64},
                        odd[] = {2, 3, 4, 5, 7, 9, 12, 24, 33, 48, 128, 128};
  return random_percent(random, 92) ? ONE_OF(usual, random) : ONE_OF(odd, random);
}

Grower grower_for(Sketch *s, Random *random, unsigned version) {
  static const unsigned lanes[] = {2, 2, 2, 2, 4, 4, 4, 3, 1, 8}, floats[] = {32, 32, 32, 32, 64, 64, 16};
  Grower g = {s, random, version, .bits = usual_width(random), .levels = 2, .room = DEFAULT_ROOM};
  g.other_bits = usual_width(random);
  g.flag_percent = random_percent(random, 50) ? 25 : 80; // a rewrite that asks for flags often asks for several
  g.habit_percent = random_percent(random, 50) ? 0 : 85;
  g.float_bits = ONE_OF(floats, random);
  g.variables = 2 + random_below(random, 2);
  g.index_bits = strstr(sketch_text(s, s->preamble), "-p:32:") ? 32 : 64;
  if (s->operands.count) {
    TypeShape shape = text_shape(s->pool, s->operands.items[random_below(random, s->operands.count)].type);
    g.lanes = shape;
    g.bits = shape.sort == SORT_INT ? shape.bits : g.bits;
  } else if (random_percent(random, 18)) {
    g.lanes = (TypeShape){.lanes = ONE_OF(lanes, random)};
    g.lanes.is_scalable = g.lanes.lanes == 4 && random_percent(random, 10);
  }
  return g;
}

static Text float_type(const Grower *g, TypeShape lanes, unsigned bits) {
  return text_vector(g->sketch->pool, lanes, bits == 16 ? "half" : bits == 32 ? "float" : "double");
}

static Text integer_type(const Grower *g, TypeShape lanes) {
  return text_integer(g->sketch->pool, lanes, random_percent(g->random, 94) ? g->bits : g->other_bits);
}

Text grow_type(Grower *g) {
  Pool *pool = g->sketch->pool;
  unsigned draw = random_below(g->random, g->is_arithmetic ? 176 : 200), count = 0;
  if ((g->topic == WITH_FLOAT || g->topic == WITH_POINTER) && random_percent(g->random, 45))
    return g->topic == WITH_FLOAT ? float_type(g, g->lanes, g->float_bits) : text_vector(pool, g->lanes, "ptr");
  if (draw < 96)
    return integer_type(g, g->lanes);
  if (draw < 176)
    return text_integer(pool, g->lanes, 1);
  if (draw < 188)
    return float_type(g, g->lanes, g->float_bits);
  if (draw < 199)
    return text_vector(pool, random_percent(g->random, 30) ? g->lanes : (TypeShape){0}, "ptr");
  while (unusual_types[count])
    count++;
  return pool_string(pool, unusual_types[random_below(g->random, count)]);
}

// The function's own widths come first, so that a cast often leads back to where another began.
static Text resized(const Grower *g, TypeShape shape, bool is_wider) {
  unsigned bits = is_wider ? 2 * shape.bits : shape.bits / 2;
  if (shape.sort == SORT_FLOAT)
    return bits >= 16 && bits <= 64 && shape.bits != 80 ? float_type(g, shape, bits) : 0;
  const unsigned own[] = {g->other_bits, g->bits};
  for (size_t i = 0; i < COUNT_OF(own); i++)
    bits = own[i] != shape.bits && (own[i] > shape.bits) == is_wider ? own[i] : bits;
  return bits && bits <= (random_percent(g->random, 20) ? MAX_BITS : 64) ? text_integer(g->sketch->pool, shape, bits)
                                                                         : 0;
}

static Text same_size(const Grower *g, TypeShape shape) {
  unsigned total = shape.bits * MAX(shape.lanes, 1), lanes = 1U << random_below(g->random, 3);
  if (!bits_power_of_two(total) || total > MAX_BITS || (!shape.lanes && total < 8) || shape.is_scalable)
    return 0;
  TypeShape other = {.lanes = lanes > 1 && lanes <= total ? lanes : 0};
  unsigned bits = total / MAX(other.lanes, 1);
  if (shape.sort != SORT_FLOAT && (bits == 32 || bits == 64) && random_percent(g->random, 50))
    return float_type(g, other, bits);
  return text_integer(g->sketch->pool, other, bits);
}

static Text partner_type(Grower *g, Partner partner, Text type) {
  Pool *pool = g->sketch->pool;
  TypeShape shape = text_shape(pool, type), lanes = shape.lanes ? shape : g->lanes;
  switch (partner) {
  case WITH_NARROWER:
  case WITH_WIDER: return resized(g, shape, partner == WITH_WIDER);
  case WITH_HALF: return shape.bits % 2 ? 0 : text_integer(pool, shape, shape.bits / 2);
  case WITH_INTEGER: return integer_type(g, shape);
  case WITH_FLOAT: return float_type(g, shape, g->float_bits);
  case WITH_POINTER: return text_vector(pool, shape, "ptr");
  case WITH_SAME_SIZE: return same_size(g, shape);
  case WITH_BYTE_PAIRS: return shape.bits % 16 ? 0 : type;
  case WITH_ANY: return grow_type(g);
  case WITH_VECTOR:
    if (!lanes.lanes || random_percent(g->random, 15))
      lanes = (TypeShape){.lanes = 2U << random_below(g->random, 2)};
    return text_vector(pool, lanes, pool_get(pool, text_element(pool, type)));
  default: return type;
  }
}

static bool recipe_suits(const Grower *g, const SketchRecipe *recipe, TypeShape shape) {
  const bool allows[] = {[ANY_LANES] = true,
                         [ONE_LANE] = !shape.lanes,
                         [MANY_LANES] = shape.lanes,
                         [FIXED_LANES] = shape.lanes && !shape.is_scalable};
  bool is_wanted = !g->is_arithmetic || !shape_is_integer(shape) || recipe_is_arithmetic(recipe) ||
                   recipe == g->favourite || (g->topic && recipe->partner == g->topic);
  return allows[recipe->lanes] && is_wanted && recipe->since <= g->version && strchr(recipe->sorts, (int)shape.sort);
}

// By rejection, which needs no table for each type.
static const SketchRecipe *draw_recipe(const Grower *g, TypeShape shape) {
  static uint16_t *by_weight;
  static uint32_t total;
  for (size_t i = 0; i < recipe_count && !by_weight; i++)
    total += recipes[i].weight;
  if (!by_weight) {
    uint16_t *next = by_weight = NEW(uint16_t, total);
    for (size_t i = 0; i < recipe_count; i++)
      for (unsigned k = 0; k < recipes[i].weight; k++)
        *next++ = (uint16_t)i;
  }
  for (unsigned i = 0; i < ATTEMPTS * ATTEMPTS; i++) {
    const SketchRecipe *recipe = &recipes[by_weight[random_below(g->random, total)]];
    if (recipe_suits(g, recipe, shape))
      return recipe;
  }
  return NULL;
}

// The weights count for little here. A recipe with blocks of its own would crowd out the rest.
static const SketchRecipe *draw_favourite(const Grower *g) {
  enum { ENOUGH_WEIGHT = 40 };
  for (;;) {
    const SketchRecipe *recipe = &recipes[random_below(g->random, (uint32_t)recipe_count)];
    if (random_below(g->random, ENOUGH_WEIGHT) < recipe->weight && !strchr(recipe->text, ':'))
      return recipe;
  }
}

// Without these, a rare instruction is seldom seen with the neighbours that a rewrite wants round it.
void grow_choose_preferences(Grower *g) {
  static const Partner topics[] = {WITH_FLOAT, WITH_POINTER, WITH_VECTOR, WITH_SAME_SIZE, WITH_NARROWER, WITH_WIDER};
  g->favourite = random_percent(g->random, 60) ? draw_favourite(g) : NULL;
  g->topic = random_percent(g->random, 20) ? ONE_OF(topics, g->random) : WITH_NOTHING;
}

static const SketchRecipe *draw_on_topic(const Grower *g, TypeShape shape) {
  const SketchRecipe *chosen = NULL;
  unsigned total = 0;
  for (const SketchRecipe *recipe = recipes; recipe < recipes + recipe_count; recipe++)
    if (recipe->partner == g->topic && recipe_suits(g, recipe, shape) &&
        random_below(g->random, total += recipe->weight) < recipe->weight)
      chosen = recipe;
  return chosen;
}

void add_choice(Buffer *out, const char **at, Random *random) {
  const char *choice = *at + 1, *end = choice + strcspn(choice, "`");
  unsigned count = 1;
  for (const char *c = choice; c < end; c++)
    count += *c == '|';
  for (unsigned skipped = random_below(random, count); skipped; skipped--)
    choice += strcspn(choice, "|") + 1;
  buffer_append(out, choice, strcspn(choice, "|`"));
  *at = end;
}

typedef struct {
  Text type, partner;
  LocalId locals[RECIPE_LOCALS + 1]; // the last is the result
} Instance;

static Text type_of_mark(const Grower *g, const Instance *instance, char mark) {
  Pool *pool = g->sketch->pool;
  switch (mark) {
  case 'T': return instance->type;
  case 'U': return instance->partner;
  case 'E': return text_element(pool, instance->type);
  case 'B': return text_integer(pool, text_shape(pool, instance->type), 1);
  case 'Z': return text_integer(pool, text_shape(pool, instance->type), 32);
  case 'I': return text_integer(pool, (TypeShape){0}, g->index_bits);
  default: return 0;
  }
}

static void add_mark(Buffer *out, const Grower *g, const Instance *instance, char mark) {
  Pool *pool = g->sketch->pool;
  Text type = type_of_mark(g, instance, mark);
  if (type) {
    buffer_append(out, pool_get(pool, type), pool_size(pool, type));
    return;
  }
  TypeShape own = text_shape(pool, instance->type), other = text_shape(pool, instance->partner);
  const char *choices = mark == 'P' ? "`" INTEGER_PREDICATES : "`" FLOAT_PREDICATES,
             *result = pool_get(pool, g->sketch->result);
  switch (mark) {
  case 'J': buffer_add_unsigned(out, random_below(g->random, other.lanes)); break;
  case 'H': buffer_add_unsigned(out, other.bits); break;
  case 'K': buffer_add_unsigned(out, (Bits)1 << random_below(g->random, MIN(other.bits, MAX_BITS))); break;
  case 'W': buffer_add_unsigned(out, own.bits - 1); break;
  case 'S': buffer_add(out, strstr(out->items, "switch i8") ? "i8" : "i32"); break;
  case 'R': buffer_printf(out, "ret %s%s", result, strcmp(result, "void") == 0 ? "" : " ?"); break;
  case 'M':
    buffer_printf(out, "<%u x i32> %s", own.lanes,
                  pool_get(pool, random_mask(pool, g->random, own.lanes, other.lanes)));
    break;
  default: add_choice(out, &choices, g->random);
  }
}

static void expand(Buffer *out, Grower *g, Instance *instance, const char *recipe) {
  Buffer chosen = {0};
  for (const char *at = recipe; *at; at += *at != 0) {
    size_t plain = strcspn(at, "`");
    buffer_append(&chosen, at, plain);
    if (*(at += plain))
      add_choice(&chosen, &at, g->random);
  }
  for (const char *at = buffer_string(&chosen); *at; at++) {
    if (*at == '%') {
      LocalId *local = &instance->locals[*++at == 'r' ? RECIPE_LOCALS : *at - '0'];
      *local = *local ? *local : ++g->sketch->last_local;
      buffer_add(out, "%v");
      buffer_add_unsigned(out, *local);
    } else if (*at == '$') {
      add_mangled(out, g->sketch->pool, type_of_mark(g, instance, *++at));
    } else if (isupper((unsigned char)*at) && !islower((unsigned char)at[1])) {
      add_mark(out, g, instance, *at);
    } else {
      buffer_add_char(out, *at);
    }
  }
  vec_free(&chosen);
}

unsigned valid_flags(const Grower *g, const SketchLine *line, unsigned flags) {
  enum { INBOUNDS = 1, NUSW = 2, FAST = 0x100, RELAXATIONS = 0xFE00 };
  static const struct {
    const char *opcode;
    unsigned flags, since;
  } newer[] = {
      {"icmp", ~0U, 20},   {"fpext", ~0U, 20}, {"fptrunc", ~0U, 20}, {"trunc", ~0U, 19},
      {"uitofp", ~0U, 19}, {"zext", ~0U, 18},  {"or", ~0U, 18},      {"getelementptr", ~(unsigned)INBOUNDS, 19}};
  flags &= line_allowed_flags(g->sketch, line);
  for (size_t i = 0; i < COUNT_OF(newer); i++)
    if (g->version < newer[i].since && line_is(g->sketch, line, newer[i].opcode))
      flags &= ~newer[i].flags;
  if ((flags & FAST) || (flags & RELAXATIONS) == RELAXATIONS)
    return FAST;
  return flags & INBOUNDS ? flags & ~(unsigned)NUSW : flags;
}

void grow_flags(Grower *g, SketchLine *line) {
  enum { FAST = 0x100 };
  unsigned flags = 0, allowed = line_allowed_flags(g->sketch, line);
  // A comparison with a flag is rare, and fast-math flags are many.
  unsigned percent = line->kind == LINE_COMPARE || (allowed & FAST) ? g->flag_percent / 3 : g->flag_percent;
  if ((allowed & FAST) && random_percent(g->random, 50))
    allowed = 0;
  for (; allowed; allowed &= allowed - 1)
    flags |= random_percent(g->random, percent) ? allowed & -allowed : 0;
  line->flags = flags ? valid_flags(g, line, flags) : 0;
}

// The rest of the block moves to the recipe's last one, which its successors' phis must then name.
static void hand_over_block(Sketch *s, uint32_t position, Instance *instance) {
  instance->locals[0] = s->lines.items[sketch_block_of(s, position)].local;
  instance->locals[RECIPE_LOCALS - 1] = ++s->last_local;
  VEC_EACH (line, &s->lines)
    for (uint32_t i = 1; line->kind == LINE_PHI && i < line->count; i += 2)
      if (sketch_operand(s, line, i)->local == instance->locals[0])
        sketch_operand(s, line, i)->local = s->last_local;
}

static void add_personality(Sketch *s) {
  if (strstr(sketch_text(s, s->ending), "personality"))
    return;
  char *ending = format_string("%spersonality ptr @widen.personality ", sketch_text(s, s->ending));
  s->ending = pool_string(s->pool, ending);
  vec_push(&s->entities, pool_string(s->pool, "declare i32 @widen.personality(...)"));
  free(ending);
}

// A recipe writes a number as it is, whatever the type.
static void spell_numbers(Sketch *s, uint32_t first) {
  for (SketchOperand *operand = s->operands.items + first; operand < s->operands.items + s->operands.count; operand++) {
    Bits number;
    const char *end = parse_bits(sketch_text(s, operand->constant), &number);
    if (end && !*end)
      operand->constant = integer_constant(s->pool, operand->type, number);
  }
}

static Planted follow(Grower *g, uint32_t position, const SketchRecipe *recipe, Instance instance) {
  Sketch *s = g->sketch;
  if (strstr(recipe->text, "%9"))
    hand_over_block(s, position, &instance);
  if (strstr(recipe->text, "invoke"))
    add_personality(s);
  if (strstr(recipe->text, "@widen.global"))
    id_list_add_once(&s->entities, pool_string(s->pool, "@widen.global = global [64 x i8] zeroinitializer, align 16"));
  Buffer text = {0};
  expand(&text, g, &instance, recipe->text);
  Planted planted = {.is_there = true, .first = s->operands.count};
  for (char *rest = text.items, *written; (written = strsep(&rest, "\n"));) {
    SketchLine line = sketch_read_line(s, written);
    grow_flags(g, &line);
    sketch_insert(s, position++, line);
    // A recipe that gives a plain pointer is of no use for one in another address space.
    if (line.local == instance.locals[RECIPE_LOCALS] && line.type == instance.type)
      planted.value = line_value(&line);
  }
  vec_free(&text);
  spell_numbers(s, planted.first);
  planted.end = s->operands.count;
  return planted;
}

Planted recipe_plant(Grower *g, uint32_t position, const SketchRecipe *recipe, Text type) {
  Text partner =
      recipe_suits(g, recipe, text_shape(g->sketch->pool, type)) ? partner_type(g, recipe->partner, type) : 0;
  return partner ? follow(g, position, recipe, (Instance){type, partner, {0}}) : (Planted){0};
}

// The instructions that one rewrite matches are mostly of a few kinds.
Planted recipe_plant_any(Grower *g, uint32_t position, Text type) {
  TypeShape shape = text_shape(g->sketch->pool, type);
  const SketchRecipe *preferred = g->favourite && random_percent(g->random, FAVOURITE_PERCENT) ? g->favourite : NULL;
  if (!preferred && g->topic && random_percent(g->random, shape.sort == SORT_BOOL ? 60 : 30))
    preferred = draw_on_topic(g, shape);
  Planted planted = preferred ? recipe_plant(g, position, preferred, type) : (Planted){0};
  if (planted.is_there)
    return planted;
  for (unsigned i = 0; i < ATTEMPTS; i++) {
    const SketchRecipe **habit = &g->habits[random_below(g->random, HABITS)], *recipe = *habit;
    if (!recipe || !random_percent(g->random, g->habit_percent) || !recipe_suits(g, recipe, shape))
      recipe = *habit = draw_recipe(g, shape);
    Text partner = recipe ? partner_type(g, recipe->partner, type) : 0;
    if (partner)
      return follow(g, position, recipe, (Instance){type, partner, {0}});
  }
  return (Planted){0};
}

Planted recipe_plant_cast(Grower *g, uint32_t position, Text type) {
  TypeShape shape = text_shape(g->sketch->pool, type);
  Partner partner = shape.bits > g->bits ? WITH_NARROWER : WITH_WIDER;
  for (const SketchRecipe *recipe = recipes; shape.sort == SORT_INT && shape.bits != g->bits; recipe++)
    if (recipe->partner == partner)
      return follow(g, position, recipe, (Instance){type, text_integer(g->sketch->pool, shape, g->bits), {0}});
  return (Planted){0};
}
