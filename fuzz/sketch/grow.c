// Expressions grow from the root down. One operand of each instruction, its spine, grows first. The others are then
// constants, values that the spine uses, or short expressions of those. So each instruction is the root of its own
// small graph with shared operands, which is what a rewrite looks for.
#include "fuzz/sketch/grow.h"

enum { TWIN_PERCENT = 22, ECHO_PERCENT = 10, ATTEMPTS = 8, CAST_DISTANCE = 3 };

// What is known of a hole's surroundings.
typedef struct {
  unsigned levels;  // of instructions that may still grow in it
  LocalId uncle;    // a value that is an operand further up; 0 on the root's spine
  bool is_on_uncle; // the spine is that value itself, if it has the type
} Place;

typedef struct {
  const Sketch *sketch;
  Random *random;
  Text type; // of the local that is wanted, or 0 for an integer constant but 0
  const SketchOperand *chosen;
  unsigned total;
} Draw;

static void offer(Draw *d, const SketchOperand *operand, unsigned weight) {
  Bits value;
  bool suits = d->type ? operand->local && operand->type == d->type && operand->role != ROLE_FIXED
                       : !operand->local && operand->role == ROLE_FREE &&
                             constant_bits(d->sketch->pool, operand->constant, &value) && value;
  if (suits && weight && random_below(d->random, d->total += weight) < weight)
    d->chosen = operand;
}

static void offer_beneath(Draw *d, LocalId local, unsigned distance) {
  static const unsigned weights[] = {12, 7, 2};
  const Sketch *s = d->sketch;
  uint32_t at = distance < COUNT_OF(weights) ? sketch_position_of(s, local) : s->lines.count;
  for (uint32_t i = 0; at < s->lines.count && i < s->lines.items[at].count; i++) {
    const SketchOperand *operand = sketch_operand(s, &s->lines.items[at], i);
    offer(d, operand, weights[distance]);
    if (operand->role != ROLE_FIXED)
      offer_beneath(d, operand->local, distance + 1);
  }
}

// It gives the local's type. NULL if there is none.
static const SketchOperand *use_of(const Sketch *s, LocalId local) {
  for (uint32_t i = s->operands.count; local && i--;)
    if (s->operands.items[i].local == local)
      return &s->operands.items[i];
  return NULL;
}

// From the graphs of the operand's siblings and its uncle, and the sooner the nearer. NULL if there is none.
static const SketchOperand *nearby_operand(const Grower *g, const SketchLine *user, Place place, Text local_type) {
  enum { UNCLE_WEIGHT = 8, SIBLING_CONSTANT_WEIGHT = 12 };
  const Sketch *s = g->sketch;
  Draw d = {s, g->random, local_type, NULL, 0};
  for (uint32_t i = 0; i < user->count; i++) {
    const SketchOperand *sibling = sketch_operand(s, user, i);
    offer(&d, sibling, local_type ? 0 : SIBLING_CONSTANT_WEIGHT);
    if (sibling->role != ROLE_FIXED)
      offer_beneath(&d, sibling->local, 0);
  }
  offer_beneath(&d, place.uncle, 0);
  if (use_of(s, place.uncle))
    offer(&d, use_of(s, place.uncle), UNCLE_WEIGHT);
  return d.chosen;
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

static Text related_constant(Grower *g, const SketchOperand *other, Text type, bool is_count) {
  Pool *pool = g->sketch->pool;
  unsigned width = MIN(text_shape(pool, type).bits, MAX_BITS);
  Bits value;
  for (unsigned i = 0; i < ATTEMPTS && constant_bits(pool, other->constant, &value); i++) {
    // The simplest relations are the most usual.
    unsigned usual = is_count ? USUAL_COUNT_RELATIONS : USUAL_RELATIONS,
             relation = random_percent(g->random, 25)
                            ? 0
                            : random_below(g->random, random_percent(g->random, 45) ? usual : RELATION_COUNT);
    Bits related = related_bits(value, width, relation) & bits_mask(width);
    if (!is_count || related < width)
      return !relation && other->type == type ? other->constant : constant_from_bits(pool, g->random, type, related);
  }
  return 0;
}

// Another width than `own`, from which a cast beneath the user comes. 0 if there is none.
static unsigned neighbouring_width(const Grower *g, const SketchLine *user, unsigned own, unsigned distance) {
  const Sketch *s = g->sketch;
  unsigned found = 0;
  for (uint32_t i = 0; i < user->count && !found && distance; i++) {
    const SketchOperand *operand = sketch_operand(s, user, i);
    TypeShape shape = text_shape(s->pool, operand->type);
    uint32_t at = operand->role == ROLE_FIXED ? s->lines.count : sketch_position_of(s, operand->local);
    if (user->kind == LINE_CAST && shape.sort == SORT_INT && shape.bits != own)
      found = shape.bits;
    else if (at < s->lines.count)
      found = neighbouring_width(g, &s->lines.items[at], own, distance - 1);
  }
  return found;
}

// Rewrites across a cast turn on the narrow type's limits, or on how many bits it lacks.
static Text constant_for_width(Grower *g, Text type, unsigned other, bool is_count) {
  unsigned own = text_shape(g->sketch->pool, type).bits, narrow = MIN(MIN(own, other), MAX_BITS),
           lacking = MAX(own, other) - narrow;
  const Bits counts[] = {narrow, narrow, lacking, lacking, narrow - 1},
             limits[] = {bits_mask(narrow),       bits_mask(narrow),  bits_mask(narrow) + 1, bits_sign(narrow),
                         bits_signed_max(narrow), -bits_sign(narrow), ~bits_mask(narrow)};
  Bits value = is_count ? ONE_OF(counts, g->random) : ONE_OF(limits, g->random);
  return (is_count ? value < own : other < own) ? constant_from_bits(g->sketch->pool, g->random, type, value) : 0;
}

static Text fresh_constant(Grower *g, const SketchLine *user, Text type, bool is_count) {
  Pool *pool = g->sketch->pool;
  unsigned width = MIN(text_shape(pool, type).bits, MAX_BITS);
  bool is_binary = user->kind == LINE_BINARY;
  if (is_count && random_percent(g->random, 90)) {
    const unsigned ends[] = {1, width - 1, is_binary ? width / 2 : width,
                             is_binary && width > 8 ? 8 : width - is_binary};
    return constant_from_bits(pool, g->random, type,
                              random_percent(g->random, is_binary ? 45 : 85) ? ONE_OF(ends, g->random)
                                                                             : random_below(g->random, width));
  }
  // With 0, most arithmetic is trivial.
  Text constant = random_constant(pool, g->random, type);
  Bits value;
  return is_binary && constant_bits(pool, constant, &value) && !value ? random_constant(pool, g->random, type)
                                                                      : constant;
}

static void fill_constant(Grower *g, uint32_t operand, Place place) {
  Sketch *s = g->sketch;
  Text type = s->operands.items[operand].type;
  bool is_integer = text_shape(s->pool, type).sort == SORT_INT;
  const SketchLine *user = &s->lines.items[sketch_user_of(s, operand)];
  bool is_count = is_integer && counts_bits(s, user, operand);
  const SketchOperand *other = is_integer && random_percent(g->random, is_count && user->kind != LINE_BINARY ? 20 : 55)
                                   ? nearby_operand(g, user, place, 0)
                                   : NULL;
  unsigned width = is_integer && random_percent(g->random, 45)
                       ? neighbouring_width(g, user, text_shape(s->pool, type).bits, CAST_DISTANCE)
                       : 0;
  Text constant = width ? constant_for_width(g, type, width, is_count) : 0;
  constant = other && !constant ? related_constant(g, other, type, is_count) : constant;
  sketch_set_operand(s, operand,
                     (SketchOperand){.constant = constant ? constant : fresh_constant(g, user, type, is_count)});
}

// What uses a line is as near to it as what it uses.
static Place place_in_function(const Grower *g, uint32_t operand) {
  const Sketch *s = g->sketch;
  LocalId own = s->lines.items[sketch_user_of(s, operand)].local;
  Place place = {.levels = g->levels - 1};
  unsigned count = 0;
  VEC_EACH (line, &s->lines)
    for (uint32_t i = 0; own && i < line->count; i++)
      if (sketch_operand(s, line, i)->local == own && line->local && !random_below(g->random, ++count))
        place.uncle = line->local;
  return place;
}

void grow_constant(Grower *g, uint32_t operand) { fill_constant(g, operand, place_in_function(g, operand)); }

static bool is_available(const Sketch *s, uint32_t position, SketchOperand wanted) {
  uint32_t at = sketch_position_of(s, wanted.local);
  if (at == s->lines.count || (at < position && at > sketch_block_of(s, position)))
    return true;
  SketchValues values = {0};
  bool is_there = false;
  sketch_values_at(s, position, wanted.type, &values);
  VEC_EACH (value, &values)
    is_there |= value->local == wanted.local;
  vec_free(&values);
  return is_there;
}

static SketchOperand draw_variable(Grower *g, uint32_t position, Text type, unsigned spare) {
  Sketch *s = g->sketch;
  uint32_t count = 0, chosen = 0;
  // In a loop or after a branch, what matters is mostly computed.
  if (random_percent(g->random, sketch_block_of(s, position) ? 40 : 4)) {
    SketchValues values = {0};
    sketch_values_at(s, position, type, &values);
    uint32_t index = random_below(g->random, values.count), rival = random_below(g->random, values.count);
    chosen = values.count ? values.items[MAX(index, rival)].local : 0;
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
static SketchOperand choose_value(Grower *g, uint32_t operand, uint32_t position, Place place) {
  enum { SHARED_PERCENT = 88 };
  Sketch *s = g->sketch;
  const SketchLine *user = &s->lines.items[sketch_user_of(s, operand)];
  Text type = s->operands.items[operand].type;
  for (unsigned attempt = 0;; attempt++) {
    const SketchOperand *other = attempt < ATTEMPTS / 2 && random_percent(g->random, SHARED_PERCENT)
                                     ? nearby_operand(g, user, place, type)
                                     : NULL;
    SketchOperand value =
        other && is_available(s, position, *other)
            ? *other
            : draw_variable(g, position, type, (unsigned)(attempt > 1) + (*sketch_text(s, type) == 'p'));
    bool is_repeated = false;
    for (uint32_t i = 0; i < user->count; i++)
      is_repeated |= sketch_operand(s, user, i)->local == value.local;
    if (!is_repeated || attempt == ATTEMPTS || random_percent(g->random, user->kind == LINE_CALL ? 6 : 2))
      return value;
  }
}

static SketchOperand fill_planted(Grower *g, Planted planted, Place place);

static bool is_hole(const Sketch *s, uint32_t operand, char mark) {
  return !s->operands.items[operand].local && *sketch_text(s, s->operands.items[operand].constant) == mark;
}

static bool is_recipe_mark(const Sketch *s, uint32_t operand) {
  return is_hole(s, operand, '^') || is_hole(s, operand, '=') || is_hole(s, operand, '&');
}

static SketchOperand hole_like(Sketch *s, SketchOperand operand, bool is_constant) {
  return (SketchOperand){operand.type, 0, pool_string(s->pool, is_constant ? "#" : "?"), operand.role};
}

// The two sides of an operation are often alike but for one thing.
static Planted plant_twin(Grower *g, LocalId model, Text type, uint32_t position, unsigned unlike_percent) {
  Sketch *s = g->sketch;
  uint32_t at = sketch_position_of(s, model);
  SketchLine twin = at < s->lines.count ? s->lines.items[at] : (SketchLine){0};
  if (twin.type != type || twin.kind == LINE_PHI || twin.kind == LINE_TERMINATOR || twin.kind == LINE_PAD ||
      !twin.count)
    return (Planted){0};
  uint32_t first = s->operands.count, changed = random_below(g->random, twin.count + (twin.count > 1));
  for (uint32_t i = 0; i < twin.count; i++) {
    SketchOperand copy = *sketch_operand(s, &twin, i);
    bool is_new = !is_available(s, position, copy) || is_recipe_mark(s, twin.first + i) ||
                  ((i == changed || random_percent(g->random, unlike_percent)) && copy.role == ROLE_FREE);
    vec_push(&s->operands, is_new ? hole_like(s, copy, !copy.local) : copy);
  }
  twin.first = first;
  twin.local = ++s->last_local;
  if (random_percent(g->random, 40))
    grow_flags(g, &twin);
  sketch_insert(s, position, twin);
  SketchOperand *own = &s->operands.items[first];
  if (changed == twin.count && (twin.kind == LINE_BINARY || twin.kind == LINE_COMPARE) && own[1].local &&
      random_percent(g->random, 25)) {
    SketchOperand kept = own[0];
    own[0] = own[1];
    own[1] = kept;
  } else if (changed == twin.count || random_percent(g->random, 35)) {
    sketch_swap_word(g, position);
  }
  return (Planted){true, line_value(&twin), first, first + twin.count};
}

// An operation often works on the result of another of its kind.
static Planted plant_echo(Grower *g, SketchLine echo, Text type, uint32_t position) {
  Sketch *s = g->sketch;
  if (echo.type != type ||
      (echo.kind != LINE_BINARY && !line_is(s, &echo, "select") && !strstr(sketch_text(s, echo.form), "@llvm.")))
    return (Planted){0};
  uint32_t first = s->operands.count;
  for (uint32_t i = 0; i < echo.count; i++) {
    SketchOperand copy = *sketch_operand(s, &echo, i);
    if (copy.role != ROLE_FREE && copy.local)
      return (Planted){0};
    vec_push(&s->operands, copy.role == ROLE_FREE ? hole_like(s, copy, false) : copy);
  }
  echo.first = first;
  echo.local = ++s->last_local;
  grow_flags(g, &echo);
  sketch_insert(s, position, echo);
  return (Planted){true, line_value(&echo), first, first + echo.count};
}

static bool has_fixed_order(const Sketch *s, const SketchLine *line) {
  const char *opcode = sketch_text(s, line->opcode);
  return line->kind == LINE_BINARY && !listed_word("add and or xor mul fadd fmul", opcode, strlen(opcode));
}

// LLVM puts a constant last, so few rewrites look for one elsewhere.
static unsigned constant_percent(const Sketch *s, const SketchLine *user, uint32_t operand) {
  TypeSort sort = text_shape(s->pool, s->operands.items[operand].type).sort;
  if (sort == SORT_POINTER || sort == SORT_BOOL || user->count == 1)
    return 2;
  if (operand == user->first)
    return has_fixed_order(s, user) ? 45 : 2;
  if (user->kind != LINE_OTHER && !s->operands.items[operand - 1].local)
    return 2;
  return user->kind == LINE_BINARY || user->kind == LINE_COMPARE ? 46 : 28;
}

static LocalId some_sibling(const Grower *g, const SketchLine *user, Text type) {
  LocalId chosen = 0;
  for (uint32_t i = 0, count = 0; i < user->count; i++) {
    const SketchOperand *sibling = sketch_operand(g->sketch, user, i);
    if (sibling->local && sibling->role == ROLE_FREE && (!type || sibling->type == type) &&
        !random_below(g->random, ++count))
      chosen = sibling->local;
  }
  return chosen;
}

// Beside the spine there grows little, though a condition is seldom a mere parameter.
static unsigned side_levels(Grower *g, Text type, unsigned most) {
  bool is_condition = text_shape(g->sketch->pool, type).sort == SORT_BOOL;
  unsigned levels = random_percent(g->random, is_condition ? 75 : 52);
  while (levels && random_percent(g->random, is_condition ? 30 : 20))
    levels++;
  return MIN(levels, MAX(most, (unsigned)is_condition));
}

static Planted plant_operand(Grower *g, SketchLine user, Text type, uint32_t position, Place place) {
  Planted planted = {0};
  if (!g->room || !sketch_has_room(g->sketch, position))
    return planted;
  // A value of another width often comes from one of the function's own.
  if (user.kind != LINE_CAST && random_percent(g->random, place.levels ? 55 : 30))
    planted = recipe_plant_cast(g, position, type);
  if (!planted.is_there && place.levels && random_percent(g->random, TWIN_PERCENT))
    planted = plant_twin(g, some_sibling(g, &user, type), type, position, 0);
  if (!planted.is_there && place.levels && random_percent(g->random, ECHO_PERCENT))
    planted = plant_echo(g, user, type, position);
  return planted.is_there || !place.levels ? planted : recipe_plant_any(g, position, type);
}

// It may leave a constant to be chosen, which is done last so that it can suit the other operands.
static void fill(Grower *g, uint32_t operand, Place place, bool is_spine) {
  Sketch *s = g->sketch;
  SketchOperand hole = s->operands.items[operand];
  if (hole.local || *sketch_text(s, hole.constant) != '?')
    return;
  SketchLine user = s->lines.items[sketch_user_of(s, operand)];
  if (!is_spine && random_percent(g->random, constant_percent(s, &user, operand))) {
    s->operands.items[operand].constant = pool_string(s->pool, "#");
    return;
  }
  const SketchOperand *uncle = is_spine && place.is_on_uncle ? use_of(s, place.uncle) : NULL;
  if (uncle && uncle->type == hole.type) {
    sketch_set_operand(s, operand, *uncle);
    return;
  }
  Place below = place;
  if (!is_spine) {
    LocalId sibling = some_sibling(g, &user, 0);
    below = (Place){side_levels(g, hole.type, place.levels), .uncle = sibling ? sibling : place.uncle};
  }
  Planted planted = plant_operand(g, user, hole.type, sketch_position_of_use(s, operand), below);
  SketchOperand value = fill_planted(g, planted, below);
  sketch_set_operand(s, operand,
                     value.local ? value : choose_value(g, operand, sketch_position_of_use(s, operand), place));
}

// Mostly the first hole. It is the end if there is none.
static uint32_t choose_spine(Grower *g, Planted planted) {
  const Sketch *s = g->sketch;
  uint32_t spine = planted.end;
  for (uint32_t operand = planted.first; operand < planted.end; operand++) {
    if (!is_hole(s, operand, '?'))
      continue;
    if (spine == planted.end ||
        random_percent(g->random, has_fixed_order(s, &s->lines.items[sketch_user_of(s, operand)]) ? 36 : 20))
      spine = operand;
  }
  return spine;
}

// A recipe's `^` is the value that its first hole of that type was given, and a second one in a row is the next.
static void repeat_operands(Sketch *s, Planted planted, const IdList *holes) {
  for (uint32_t operand = planted.first, nth = 0; operand < planted.end; operand++) {
    nth = is_hole(s, operand, '^') ? nth + 1 : 0;
    uint32_t seen = 0;
    VEC_EACH (hole, holes)
      if (nth && s->operands.items[*hole].type == s->operands.items[operand].type && ++seen == nth)
        sketch_set_operand(s, operand, s->operands.items[*hole]);
  }
}

static void fill_alike(Grower *g, uint32_t operand, const IdList *holes, Place place) {
  Sketch *s = g->sketch;
  Text type = s->operands.items[operand].type;
  VEC_EACH (hole, holes)
    place.uncle = s->operands.items[*hole].type == type ? s->operands.items[*hole].local : place.uncle;
  Planted twin = plant_twin(g, place.uncle, type, sketch_position_of_use(s, operand), 60);
  SketchOperand value = fill_planted(g, twin, (Place){.levels = MIN(place.levels, 2)});
  sketch_set_operand(s, operand,
                     value.local ? value : choose_value(g, operand, sketch_position_of_use(s, operand), place));
}

static void fill_derived(Grower *g, uint32_t operand, SketchOperand origin) {
  Sketch *s = g->sketch;
  Planted planted = recipe_plant_any(g, sketch_position_of_use(s, operand), origin.type);
  SketchOperand value = fill_planted(g, planted, (Place){1, origin.local, .is_on_uncle = true});
  sketch_set_operand(s, operand, value.local ? value : origin);
}

static SketchOperand fill_planted(Grower *g, Planted planted, Place place) {
  Sketch *s = g->sketch;
  if (!planted.is_there)
    return planted.value;
  g->room -= g->room > 0;
  place.levels -= place.levels > 0;
  IdList holes = {0};
  for (uint32_t operand = planted.first; operand < planted.end; operand++)
    if (is_hole(s, operand, '?'))
      vec_push(&holes, operand);
  uint32_t spine = choose_spine(g, planted);
  if (spine < planted.end)
    fill(g, spine, place, true);
  VEC_EACH (hole, &holes) {
    bool is_apart = spine < planted.end && sketch_user_of(s, *hole) != sketch_user_of(s, spine);
    fill(g, *hole, is_apart ? (Place){place.levels, .uncle = s->operands.items[spine].local} : place, false);
  }
  for (uint32_t operand = planted.first; operand < planted.end; operand++) {
    if (is_hole(s, operand, '='))
      fill_alike(g, operand, &holes, place);
    if (is_hole(s, operand, '&'))
      fill_derived(g, operand, s->operands.items[spine]);
  }
  for (uint32_t operand = planted.first; operand < planted.end; operand++) {
    if (!is_hole(s, operand, '#'))
      continue;
    // A constant in a later line of a recipe is related to those of the first.
    uint32_t head = sketch_user_of(s, planted.first);
    fill_constant(g, operand,
                  sketch_user_of(s, operand) == head ? place : (Place){.uncle = s->lines.items[head].local});
  }
  repeat_operands(s, planted, &holes);
  vec_free(&holes);
  // Accesses matter for their order, so they come in runs.
  uint32_t at = planted.first < planted.end ? sketch_user_of(s, planted.first) : 0;
  if (s->lines.items[at].kind == LINE_MEMORY && g->room && random_percent(g->random, 45))
    fill_planted(g, recipe_plant_any(g, at, pool_string(s->pool, "void")), (Place){1, .uncle = place.uncle});
  return planted.value;
}

bool grow_recipe(Grower *g, uint32_t position, const SketchRecipe *recipe, Text type) {
  Planted planted = recipe_plant(g, position, recipe, type);
  fill_planted(g, planted, (Place){.levels = g->levels});
  return planted.is_there;
}

SketchOperand grow_value(Grower *g, uint32_t position, Text type) {
  return fill_planted(g, recipe_plant_any(g, position, type), (Place){.levels = g->levels});
}

void grow_statement(Grower *g, uint32_t position) { grow_value(g, position, pool_string(g->sketch->pool, "void")); }

void grow_operand(Grower *g, uint32_t operand) {
  Sketch *s = g->sketch;
  sketch_set_operand(s, operand, (SketchOperand){.constant = pool_string(s->pool, "?")});
  Place place = place_in_function(g, operand);
  fill(g, operand, place, false);
  if (is_hole(s, operand, '#'))
    fill_constant(g, operand, place);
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
