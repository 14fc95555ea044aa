// Expressions grow from the root down. A recipe goes in with holes, and each hole then gets a constant, a value that
// its neighbours use, or another recipe.
#include "fuzz/sketch/grow.h"

#include <ctype.h>

enum { NEIGHBOURHOOD = 24, TWIN_PERCENT = 35, ECHO_PERCENT = 8, ATTEMPTS = 8, RECIPE_LOCALS = 10, DEFAULT_ROOM = 4 };

static unsigned usual_width(Random *random) {
  static const unsigned usual[] = {8, 8, 8, 8, 8, 16, 16, 32, 32, 32, 32, 32, 64, 64},
                        odd[] = {2, 3, 4, 5, 7, 9, 12, 24, 33, 48};
  return random_percent(random, 92) ? ONE_OF(usual, random) : ONE_OF(odd, random);
}

Grower grower_for(Sketch *s, Random *random, unsigned version) {
  static const unsigned lanes[] = {2, 2, 2, 2, 4, 4, 4, 3, 1, 8}, floats[] = {32, 32, 32, 32, 64, 64, 16};
  Grower g = {s, random, version, .bits = usual_width(random), .depth = 2, .room = DEFAULT_ROOM};
  g.other_bits = usual_width(random);
  g.flag_percent = random_percent(random, 50) ? 25 : 80; // a rewrite that asks for flags often asks for several
  g.float_bits = ONE_OF(floats, random);
  g.variables = 1 + random_below(random, 5) / 2;
  g.index_bits = strstr(sketch_text(s, s->preamble), "-p:32:") ? 32 : 64;
  if (s->operands.count) {
    TypeShape shape = text_shape(s->pool, s->operands.items[random_below(random, s->operands.count)].type);
    g.lanes = shape;
    g.bits = shape.sort == SORT_INT ? shape.bits : g.bits;
    g.variables = 2 + random_below(random, 2);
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
  if (draw < 132)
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
  return bits && bits <= MAX_BITS ? text_integer(g->sketch->pool, shape, bits) : 0;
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
  return allows[recipe->lanes] && (!g->is_arithmetic || recipe_is_arithmetic(recipe)) && recipe->since <= g->version &&
         strchr(recipe->sorts, (int)shape.sort);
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
  for (; allowed; allowed &= allowed - 1)
    flags |= random_percent(g->random, percent) ? allowed & -allowed : 0;
  line->flags = flags ? valid_flags(g, line, flags) : 0;
}

// One of the operands nearby that are locals of the type, or else integer constants but 0. NULL if there is none.
static const SketchOperand *nearby_operand(const Grower *g, Text local_type) {
  const Sketch *s = g->sketch;
  const SketchOperand *chosen = NULL;
  Bits value;
  for (uint32_t i = g->nearby, count = 0; i < MIN(g->nearby + NEIGHBOURHOOD, s->operands.count); i++) {
    const SketchOperand *operand = &s->operands.items[i];
    bool suits = local_type ? operand->local && operand->type == local_type
                            : !operand->local && operand->role == ROLE_FREE &&
                                  constant_bits(s->pool, operand->constant, &value) && value;
    if (suits && operand->role != ROLE_FIXED && !random_below(g->random, ++count))
      chosen = operand;
  }
  return chosen;
}

// A shift's amount, or a constant that meets a count of bits.
static bool counts_bits(const Sketch *s, const SketchLine *user, uint32_t operand) {
  const char *opcode = sketch_text(s, user->opcode);
  bool does = operand > user->first && listed_word("shl lshr ashr", opcode, strlen(opcode));
  for (uint32_t i = 0; i < user->count && !does; i++) {
    uint32_t at = sketch_position_of(s, sketch_operand(s, user, i)->local);
    does = at < s->lines.count && s->lines.items[at].kind == LINE_CALL &&
           strstr(sketch_text(s, s->lines.items[at].form), "@llvm.ct");
  }
  return does;
}

void grow_constant(Grower *g, uint32_t operand) {
  Sketch *s = g->sketch;
  Text type = s->operands.items[operand].type, constant = 0;
  TypeShape shape = text_shape(s->pool, type);
  unsigned width = MIN(shape.bits, MAX_BITS);
  const SketchOperand *other = shape.sort == SORT_INT && random_percent(g->random, 65) ? nearby_operand(g, 0) : NULL;
  const SketchLine *user = &s->lines.items[sketch_user_of(s, operand)];
  bool is_count = shape.sort == SORT_INT && counts_bits(s, user, operand);
  Bits value;
  if (other && constant_bits(s->pool, other->constant, &value)) {
    for (unsigned i = 0; i < ATTEMPTS && !constant; i++) {
      // The simplest relations are the most usual.
      unsigned usual = is_count ? USUAL_COUNT_RELATIONS : USUAL_RELATIONS,
               relation = random_below(g->random, random_percent(g->random, 60) ? usual : RELATION_COUNT);
      Bits related = related_bits(value, width, relation) & bits_mask(width);
      if (!relation && other->type == type)
        constant = other->constant;
      else if (!is_count || related < width)
        constant = constant_from_bits(s->pool, g->random, type, related);
    }
  } else if (is_count && random_percent(g->random, 90)) {
    const unsigned ends[] = {1, width - 1, user->kind == LINE_BINARY ? width / 2 : width};
    value = random_percent(g->random, user->kind == LINE_BINARY ? 35 : 85) ? ONE_OF(ends, g->random)
                                                                           : random_below(g->random, width);
    constant = constant_from_bits(s->pool, g->random, type, value);
  }
  sketch_set_operand(s, operand,
                     (SketchOperand){.constant = constant ? constant : random_constant(s->pool, g->random, type)});
}

static bool is_available(const Sketch *s, uint32_t position, SketchOperand wanted) {
  SketchValues values = {0};
  bool is_there = !wanted.local;
  VEC_EACH (parameter, &s->parameters)
    is_there |= parameter->local == wanted.local;
  if (!is_there)
    sketch_values_at(s, position, wanted.type, &values);
  VEC_EACH (value, &values)
    is_there |= value->local == wanted.local;
  vec_free(&values);
  return is_there;
}

static SketchOperand draw_variable(Grower *g, uint32_t position, Text type, unsigned spare) {
  Sketch *s = g->sketch;
  const SketchOperand *other = random_percent(g->random, 60) ? nearby_operand(g, type) : NULL;
  bool is_inner = other && sketch_position_of(s, other->local) < s->lines.count;
  if (other && (!is_inner || random_percent(g->random, 25)) && is_available(s, position, *other))
    return *other;
  uint32_t count = 0, chosen = 0;
  if (random_percent(g->random, 4)) {
    SketchValues values = {0};
    sketch_values_at(s, position, type, &values);
    chosen = values.count ? values.items[random_below(g->random, values.count)].local : 0;
    vec_free(&values);
  }
  VEC_EACH (parameter, &s->parameters)
    count += parameter->type == type;
  uint32_t index = random_below(g->random, MAX(count, g->variables + spare));
  VEC_EACH (parameter, &s->parameters)
    if (!chosen && parameter->type == type && !index--)
      chosen = parameter->local;
  return chosen ? (SketchOperand){.type = type, .local = chosen} : sketch_add_parameter(s, type);
}

// An instruction seldom gets one value twice, since that makes most of them trivial.
static SketchOperand choose_variable(Grower *g, uint32_t operand) {
  Sketch *s = g->sketch;
  uint32_t position = sketch_position_of_use(s, operand);
  const SketchLine *user = &s->lines.items[sketch_user_of(s, operand)];
  Text type = s->operands.items[operand].type;
  for (unsigned attempt = 0;; attempt++) {
    SketchOperand value = draw_variable(g, position, type, (unsigned)(attempt > 1) + (*sketch_text(s, type) == 'p'));
    bool is_repeated = false;
    for (uint32_t i = 0; i < user->count; i++)
      is_repeated |= sketch_operand(s, user, i)->local == value.local;
    if (!is_repeated || attempt == ATTEMPTS || random_percent(g->random, user->kind == LINE_CALL ? 6 : 2))
      return value;
  }
}

static void fill_all(Grower *g, uint32_t first, uint32_t end, unsigned depth);
static SketchOperand follow(Grower *g, uint32_t position, const SketchRecipe *recipe, Instance instance,
                            unsigned depth);

// The two sides of an operation are often alike but for one thing.
static SketchOperand grow_twin(Grower *g, uint32_t operand, uint32_t position, unsigned depth) {
  Sketch *s = g->sketch;
  const SketchLine *user = &s->lines.items[sketch_user_of(s, operand)];
  uint32_t distance = user->kind == LINE_PHI ? 2 : 1,
           at = operand - user->first < distance ? s->lines.count
                                                 : sketch_position_of(s, s->operands.items[operand - distance].local);
  if (at == s->lines.count)
    return (SketchOperand){0};
  SketchLine twin = s->lines.items[at];
  if (twin.type != s->operands.items[operand].type || twin.kind == LINE_PHI || twin.kind == LINE_TERMINATOR ||
      twin.kind == LINE_PAD || !twin.count)
    return (SketchOperand){0};
  uint32_t first = s->operands.count, changed = random_below(g->random, twin.count + 1);
  for (uint32_t i = 0; i < twin.count; i++) {
    SketchOperand copy = *sketch_operand(s, &twin, i);
    if (!is_available(s, position, copy) || (i == changed && copy.role == ROLE_FREE))
      copy = (SketchOperand){copy.type, 0, pool_string(s->pool, copy.local ? "?" : "#"), copy.role};
    vec_push(&s->operands, copy);
  }
  twin.first = first;
  twin.local = ++s->last_local;
  if (random_percent(g->random, 40))
    grow_flags(g, &twin);
  sketch_insert(s, position, twin);
  if (changed == twin.count || random_percent(g->random, 35))
    sketch_swap_word(g, position);
  fill_all(g, first, first + twin.count, depth + 1);
  return line_value(&twin);
}

static SketchOperand grow_at_depth(Grower *g, uint32_t position, Text type, unsigned depth);

// An operation often works on the result of another of its kind.
static SketchOperand grow_echo(Grower *g, uint32_t operand, uint32_t position, unsigned depth) {
  Sketch *s = g->sketch;
  SketchLine echo = s->lines.items[sketch_user_of(s, operand)];
  if (echo.type != s->operands.items[operand].type ||
      (echo.kind != LINE_BINARY && !line_is(s, &echo, "select") && !strstr(sketch_text(s, echo.form), "@llvm.")))
    return (SketchOperand){0};
  uint32_t first = s->operands.count;
  for (uint32_t i = 0; i < echo.count; i++) {
    SketchOperand copy = *sketch_operand(s, &echo, i);
    vec_push(&s->operands,
             copy.role == ROLE_FREE ? (SketchOperand){copy.type, 0, pool_string(s->pool, "?"), ROLE_FREE} : copy);
  }
  echo.first = first;
  echo.local = ++s->last_local;
  grow_flags(g, &echo);
  sketch_insert(s, position, echo);
  g->room--;
  fill_all(g, first, first + echo.count, depth + 1);
  return line_value(&echo);
}

// LLVM puts a constant last, so few rewrites look for one elsewhere.
static unsigned constant_percent(const Sketch *s, uint32_t operand) {
  const SketchLine *user = &s->lines.items[sketch_user_of(s, operand)];
  TypeSort sort = text_shape(s->pool, s->operands.items[operand].type).sort;
  if (sort == SORT_POINTER || sort == SORT_BOOL || user->count == 1)
    return 2;
  if (operand == user->first)
    return user->kind == LINE_BINARY && !strchr("axom", *sketch_text(s, user->opcode)) ? 18 : 2;
  return user->kind == LINE_BINARY || user->kind == LINE_COMPARE ? 42 : 28;
}

// A condition is seldom a mere parameter.
static unsigned growth_percent(const Grower *g, const SketchLine *user, Text type, unsigned depth) {
  TypeSort sort = text_shape(g->sketch->pool, type).sort;
  if (depth < g->depth)
    return sort == SORT_BOOL || (depth == 1 && user->count == 1) ? 92 : depth == 1 ? 72 : 45;
  return depth == g->depth && sort == SORT_BOOL ? 50 : 0;
}

// A value of another width often comes from one of the function's own.
static SketchOperand grow_cast(Grower *g, uint32_t position, Text type) {
  TypeShape shape = text_shape(g->sketch->pool, type);
  Partner partner = shape.bits > g->bits ? WITH_NARROWER : WITH_WIDER;
  for (const SketchRecipe *recipe = recipes; shape.sort == SORT_INT && shape.bits != g->bits; recipe++)
    if (recipe->partner == partner)
      return follow(g, position, recipe, (Instance){type, text_integer(g->sketch->pool, shape, g->bits), {0}},
                    g->depth + 1);
  return (SketchOperand){0};
}

// It may leave a constant to be chosen, which is done last so that it can suit the other operands.
static void fill(Grower *g, uint32_t operand, unsigned depth) {
  Sketch *s = g->sketch;
  SketchOperand hole = s->operands.items[operand], value = {0};
  if (hole.local || *sketch_text(s, hole.constant) != '?')
    return;
  const SketchLine *user = &s->lines.items[sketch_user_of(s, operand)];
  bool has_constant = user->kind != LINE_OTHER && operand > user->first && !s->operands.items[operand - 1].local;
  if (random_percent(g->random, has_constant ? 2 : constant_percent(s, operand))) {
    s->operands.items[operand].constant = pool_string(s->pool, "#");
    return;
  }
  uint32_t position = sketch_position_of_use(s, operand);
  bool follows_cast = user->kind == LINE_CAST, may_grow = g->room && sketch_has_room(s, position);
  if (may_grow && random_percent(g->random, growth_percent(g, user, hole.type, depth))) {
    if (random_percent(g->random, TWIN_PERCENT))
      value = grow_twin(g, operand, position, depth);
    if (!value.local && random_percent(g->random, ECHO_PERCENT))
      value = grow_echo(g, operand, position, depth);
    if (!value.local)
      value = grow_at_depth(g, position, hole.type, depth);
  } else if (may_grow && !follows_cast && depth <= g->depth && random_percent(g->random, 60)) {
    value = grow_cast(g, position, hole.type);
  }
  sketch_set_operand(s, operand, value.local ? value : choose_variable(g, operand));
}

static void fill_all(Grower *g, uint32_t first, uint32_t end, unsigned depth) {
  for (uint32_t operand = first; operand < end; operand++)
    fill(g, operand, depth);
  for (uint32_t operand = first; operand < end; operand++)
    if (*sketch_text(g->sketch, g->sketch->operands.items[operand].constant) == '#')
      grow_constant(g, operand);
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

static SketchOperand follow(Grower *g, uint32_t position, const SketchRecipe *recipe, Instance instance,
                            unsigned depth) {
  Sketch *s = g->sketch;
  Text type = instance.type;
  if (strstr(recipe->text, "%9"))
    hand_over_block(s, position, &instance);
  if (strstr(recipe->text, "landingpad"))
    add_personality(s);
  if (strstr(recipe->text, "@widen.global"))
    id_list_add_once(&s->entities, pool_string(s->pool, "@widen.global = global [64 x i8] zeroinitializer, align 16"));
  Buffer text = {0};
  expand(&text, g, &instance, recipe->text);
  uint32_t first = s->operands.count, start = position;
  for (char *rest = text.items, *written; (written = strsep(&rest, "\n"));) {
    SketchLine line = sketch_read_line(s, written);
    grow_flags(g, &line);
    sketch_insert(s, position++, line);
  }
  vec_free(&text);
  spell_numbers(s, first);
  g->room -= g->room > 0;
  // A recipe that gives a plain pointer is of no use for one in another address space.
  Text made = s->lines.items[MIN(sketch_position_of(s, instance.locals[RECIPE_LOCALS]), s->lines.count - 1)].type;
  bool is_access = s->lines.items[start].kind == LINE_MEMORY;
  uint32_t end = s->operands.count;
  fill_all(g, first, end, depth + 1);
  // Accesses matter for their order, so they come in runs.
  if (is_access && first < end && g->room && random_percent(g->random, 45))
    grow_at_depth(g, sketch_user_of(s, first), pool_string(s->pool, "void"), g->depth);
  return (SketchOperand){.type = type, .local = made == type ? instance.locals[RECIPE_LOCALS] : 0};
}

static SketchOperand grow_at_depth(Grower *g, uint32_t position, Text type, unsigned depth) {
  for (unsigned i = 0; i < ATTEMPTS; i++) {
    const SketchRecipe *recipe = draw_recipe(g, text_shape(g->sketch->pool, type));
    Text partner = recipe ? partner_type(g, recipe->partner, type) : 0;
    if (partner)
      return follow(g, position, recipe, (Instance){type, partner, {0}}, depth);
  }
  return (SketchOperand){0};
}

bool grow_recipe(Grower *g, uint32_t position, const SketchRecipe *recipe, Text type) {
  Text partner =
      recipe_suits(g, recipe, text_shape(g->sketch->pool, type)) ? partner_type(g, recipe->partner, type) : 0;
  if (partner)
    follow(g, position, recipe, (Instance){type, partner, {0}}, 0);
  return partner;
}

SketchOperand grow_value(Grower *g, uint32_t position, Text type) { return grow_at_depth(g, position, type, 0); }

void grow_statement(Grower *g, uint32_t position) {
  grow_at_depth(g, position, pool_string(g->sketch->pool, "void"), 0);
}

void grow_operand(Grower *g, uint32_t operand) {
  sketch_set_operand(g->sketch, operand, (SketchOperand){.constant = pool_string(g->sketch->pool, "?")});
  fill_all(g, operand, operand + 1, 1);
}

void sketch_observe(Sketch *s, uint32_t position, const SketchOperand *values, uint32_t count) {
  Buffer form = {0};
  buffer_add(&form, "void (...) @widen.use(");
  for (uint32_t i = 0; i < count; i++) {
    buffer_printf(&form, "%s%s %c", i ? ", " : "", sketch_text(s, values[i].type), OPERAND_HOLE);
    vec_push(&s->operands, (SketchOperand){.type = values[i].type, .local = values[i].local});
  }
  buffer_add_char(&form, ')');
  sketch_insert(s, position,
                (SketchLine){.kind = LINE_CALL,
                             .opcode = pool_string(s->pool, "call"),
                             .form = pool_string(s->pool, form.items),
                             .first = s->operands.count - count,
                             .count = count});
  vec_free(&form);
}
