// Random edits to any function. Each keeps it valid as far as a sketch can tell, and LLVM's verifier has the last word.
#include "fuzz/sketch/grow.h"

enum { NO_OPERAND = UINT32_MAX, ATTEMPTS = 24, MAX_LINES = 400, SPLICED_DEPTH = 3 };

typedef struct {
  Grower grower;
  Sketch *sketch;
  const Sketch *donor;
  Random *random;
  uint32_t position; // of the line to edit
  SketchLine line;
} Mutation;

static uint32_t some_operand(const Mutation *m, OperandRole most) {
  uint32_t operand = m->line.first + random_below(m->random, m->line.count);
  return m->line.count && m->sketch->operands.items[operand].role <= most ? operand : NO_OPERAND;
}

// The first position after the line at which its value can be used.
static uint32_t position_after(const Mutation *m) {
  uint32_t position = m->position + 1;
  while (position < m->sketch->lines.count && m->sketch->lines.items[position].kind == LINE_PHI)
    position++;
  bool is_usable =
      m->line.type && m->line.kind != LINE_TERMINATOR && text_shape(m->sketch->pool, m->line.type).sort != SORT_OTHER;
  return is_usable && sketch_has_room(m->sketch, position) ? position : 0;
}

static bool toggle_flag(Mutation *m) {
  unsigned allowed = line_allowed_flags(m->sketch, &m->line), flag = 0;
  while (allowed && !(flag & allowed))
    flag = 1U << random_below(m->random, bits_length(allowed));
  m->sketch->lines.items[m->position].flags = valid_flags(&m->grower, &m->line, m->line.flags ^ flag);
  return m->sketch->lines.items[m->position].flags != m->line.flags;
}

static bool change_constant(Mutation *m) {
  Sketch *s = m->sketch;
  uint32_t operand = some_operand(m, ROLE_CONSTANT);
  if (operand == NO_OPERAND || (s->operands.items[operand].local && random_percent(m->random, 80)))
    return false;
  SketchOperand old = s->operands.items[operand];
  Bits value;
  if (old.role == ROLE_FREE) {
    grow_constant(&m->grower, operand);
    return s->operands.items[operand].constant != old.constant;
  }
  if (!constant_bits(s->pool, old.constant, &value))
    return false;
  Text constant = integer_constant(s->pool, old.type, value + 1 - 2 * (Bits)random_below(m->random, 2));
  for (uint32_t i = 0; i < m->line.count; i++)
    if (m->line.kind == LINE_TERMINATOR && sketch_operand(s, &m->line, i)->constant == constant)
      return false;
  s->operands.items[operand].constant = constant;
  return true;
}

// A rewrite that asks for related constants still fires if they change together.
static bool shift_constants(Mutation *m) {
  Sketch *s = m->sketch;
  uint32_t chosen = some_operand(m, ROLE_FREE);
  Bits old, value;
  if (chosen == NO_OPERAND || !constant_bits(s->pool, s->operands.items[chosen].constant, &old))
    return false;
  Text type = s->operands.items[chosen].type, constant = s->operands.items[chosen].constant;
  TypeShape shape = text_shape(s->pool, type);
  if (shape.sort != SORT_INT || shape.bits > MAX_BITS)
    return false;
  Bits fresh = notable_bits(m->random, shape.bits);
  Text same = constant_from_bits(s->pool, m->random, type, fresh);
  VEC_EACH (operand, &s->operands) {
    if (operand->role != ROLE_FREE || operand->type != type || !constant_bits(s->pool, operand->constant, &value))
      continue;
    unsigned relation = 0;
    while (relation < RELATION_COUNT && ((related_bits(old, shape.bits, relation) ^ value) & bits_mask(shape.bits)))
      relation++;
    if (operand->constant == constant)
      operand->constant = same;
    else if (relation < RELATION_COUNT)
      operand->constant = integer_constant(s->pool, type, related_bits(fresh, shape.bits, relation));
  }
  return true;
}

bool sketch_shift_constants(Grower *g, uint32_t position) {
  return shift_constants(&(Mutation){*g, g->sketch, NULL, g->random, position, g->sketch->lines.items[position]});
}

static bool change_mask(Mutation *m) {
  Sketch *s = m->sketch;
  if (!line_is(s, &m->line, "shufflevector") || m->line.count != 3)
    return false;
  TypeShape from = text_shape(s->pool, sketch_operand(s, &m->line, 0)->type);
  if (!from.is_scalable)
    sketch_operand(s, &m->line, 2)->constant =
        random_mask(s->pool, m->random, text_shape(s->pool, m->line.type).lanes, from.lanes);
  return !from.is_scalable;
}

static bool change_operand(Mutation *m) {
  uint32_t operand = some_operand(m, ROLE_FREE);
  if (operand != NO_OPERAND)
    grow_operand(&m->grower, operand);
  return operand != NO_OPERAND;
}

static bool take_other_value(Mutation *m) {
  uint32_t operand = some_operand(m, ROLE_FREE);
  if (operand == NO_OPERAND)
    return false;
  Sketch *s = m->sketch;
  Text type = s->operands.items[operand].type;
  SketchValues values = {0};
  sketch_values_at(s, sketch_position_of_use(s, operand), type, &values);
  uint32_t index = random_below(m->random, values.count + 1);
  sketch_set_operand(s, operand, index < values.count ? values.items[index] : sketch_add_parameter(s, type));
  vec_free(&values);
  return true;
}

// Of a branch, these are its two ways.
static bool swap_operands(Mutation *m) {
  if (m->line.count < 2 || m->line.kind == LINE_PHI)
    return false;
  SketchOperand *first = sketch_operand(m->sketch, &m->line, random_below(m->random, m->line.count - 1)), kept = *first;
  if (first->type != first[1].type || ((first->role || first[1].role) && !line_is(m->sketch, &m->line, "br")))
    return false;
  *first = first[1];
  first[1] = kept;
  return true;
}

static bool swap_word(Mutation *m) { return sketch_swap_word(&m->grower, m->position); }

static bool toggle_volatile(Mutation *m) { return sketch_toggle_volatile(m->sketch, m->position); }
static bool make_atomic(Mutation *m) { return sketch_make_atomic(m->sketch, m->position, m->random); }

static bool add_use(Mutation *m) {
  uint32_t position = position_after(m);
  SketchOperand value = line_value(&m->line);
  if (position)
    sketch_observe(m->sketch, position, &value, 1);
  return position;
}

static bool wrap_operand(Mutation *m) {
  uint32_t operand = some_operand(m, ROLE_FREE);
  return operand != NO_OPERAND && sketch_wrap_operand(&m->grower, operand);
}

static bool narrow_operand(Mutation *m) {
  uint32_t operand = some_operand(m, ROLE_FREE);
  return operand != NO_OPERAND && sketch_narrow_operand(&m->grower, operand);
}

static bool repeat_line(Mutation *m) {
  Sketch *s = m->sketch;
  if (!sketch_repeat_line(s, m->position))
    return false;
  for (uint32_t operand = m->line.first; operand < m->line.first + m->line.count; operand++)
    if (!s->operands.items[operand].local && s->operands.items[operand].role == ROLE_FREE)
      grow_constant(&m->grower, operand);
  return true;
}

static bool duplicate_line(Mutation *m) { return sketch_duplicate_line(m->sketch, m->position); }
static bool end_in_tail_call(Mutation *m) { return sketch_end_in_tail_call(&m->grower, m->position); }

static bool add_statement(Mutation *m) {
  if (sketch_has_room(m->sketch, m->position))
    grow_statement(&m->grower, m->position);
  return true;
}

static bool remove_line(Mutation *m) {
  Sketch *s = m->sketch;
  if (m->line.kind == LINE_TERMINATOR || m->line.kind == LINE_PAD || (m->line.local && !m->line.type) ||
      line_is(s, &m->line, "alloca") || text_shape(s->pool, m->line.type).sort == SORT_OTHER)
    return false;
  uint32_t operand = m->line.kind == LINE_PHI ? NO_OPERAND : some_operand(m, ROLE_FREE);
  bool passes_on = operand != NO_OPERAND && s->operands.items[operand].type == m->line.type;
  if (m->line.local)
    sketch_replace(s, m->line.local, passes_on ? s->operands.items[operand] : sketch_add_parameter(s, m->line.type));
  vec_remove(&s->lines, m->position);
  return true;
}

// Up to any place where its operands are there already, which is often in another block.
static bool hoist_line(Mutation *m) {
  Sketch *s = m->sketch;
  uint32_t position = 1 + random_below(m->random, m->position);
  if (position >= m->position || !sketch_has_room(s, position) || !sketch_has_room(s, m->position) ||
      m->line.kind == LINE_TERMINATOR)
    return false;
  SketchValues values = {0};
  uint32_t found = 0;
  sketch_values_at(s, position, 0, &values);
  for (uint32_t i = 0; i < m->line.count; i++) {
    found += !sketch_operand(s, &m->line, i)->local;
    VEC_EACH (value, &values)
      found += value->local == sketch_operand(s, &m->line, i)->local;
  }
  // It must still be there for its users, so the new place must dominate the old.
  SketchLine probe = {.local = ++s->last_local, .type = pool_string(s->pool, "probe")};
  sketch_insert(s, position, probe);
  sketch_values_at(s, m->position + 1, probe.type, &values);
  bool is_movable = found == m->line.count && values.count;
  s->lines.items[position] = m->line;
  vec_remove(&s->lines, is_movable ? m->position + 1 : position);
  vec_free(&values);
  return is_movable;
}

static SketchOperand graft(Mutation *m, uint32_t user, SketchOperand value, unsigned depth) {
  Sketch *s = m->sketch;
  const Sketch *donor = m->donor;
  uint32_t at = sketch_position_of(donor, value.local);
  SketchLine line = at < donor->lines.count ? donor->lines.items[at] : (SketchLine){.kind = LINE_LABEL};
  const char *form = sketch_text(s, line.form);
  if (!value.local && !strchr(sketch_text(s, value.constant), '@'))
    return value;
  bool is_portable = depth && line.kind != LINE_LABEL && line.kind != LINE_PHI && line.kind != LINE_PAD &&
                     line.kind != LINE_TERMINATOR && !strpbrk(form, "%!#\2") &&
                     (!strchr(form, '@') || strstr(form, "@llvm."));
  if (!is_portable) {
    SketchValues values = {0};
    sketch_values_at(s, sketch_position_of_use(s, user), value.type, &values);
    // One value of the donor's becomes one value here, so that what it shares stays shared.
    SketchOperand own = values.count ? values.items[value.local % values.count] : sketch_add_parameter(s, value.type);
    vec_free(&values);
    return (SketchOperand){value.type, own.local, 0, value.role};
  }
  SketchValues operands = {0};
  for (uint32_t i = 0; i < line.count; i++)
    vec_push(&operands, graft(m, user, *sketch_operand(donor, &line, i), depth - 1));
  line.first = s->operands.count;
  line.local = ++s->last_local;
  VEC_EACH (operand, &operands)
    vec_push(&s->operands, *operand);
  vec_free(&operands);
  sketch_insert(s, sketch_position_of_use(s, user), line);
  return (SketchOperand){value.type, line.local, 0, value.role};
}

static bool splice(Mutation *m) {
  uint32_t operand = some_operand(m, ROLE_FREE);
  if (!m->donor || operand == NO_OPERAND || !sketch_has_room(m->sketch, sketch_position_of_use(m->sketch, operand)))
    return false;
  for (unsigned i = 0; i < ATTEMPTS; i++) {
    const SketchLine *line = &m->donor->lines.items[random_below(m->random, m->donor->lines.count)];
    if (line->type == m->sketch->operands.items[operand].type) {
      sketch_set_operand(m->sketch, operand, graft(m, operand, line_value(line), SPLICED_DEPTH));
      return true;
    }
  }
  return false;
}

static bool change_width(Mutation *m) {
  static const char *const floats[] = {"half", "float", "double"};
  Pool *pool = m->sketch->pool;
  Text element = text_element(pool, m->line.count ? sketch_operand(m->sketch, &m->line, 0)->type : 0);
  TypeSort sort = text_shape(pool, element).sort;
  unsigned bits = random_percent(m->random, 25)   ? 64
                  : random_percent(m->random, 70) ? m->grower.other_bits
                                                  : 2 + random_below(m->random, 64);
  return (sort == SORT_INT && sketch_retype(m->sketch, element, text_integer(pool, (TypeShape){0}, bits))) ||
         (sort == SORT_FLOAT && sketch_retype(m->sketch, element, pool_string(pool, ONE_OF(floats, m->random))));
}

static bool change_lanes(Mutation *m) {
  static const TypeShape shapes[] = {{0},          {.lanes = 2}, {.lanes = 2},
                                     {.lanes = 3}, {.lanes = 4}, {.lanes = 2, .is_scalable = true}};
  return sketch_set_lanes(m->sketch, ONE_OF(shapes, m->random));
}

static bool add_decoration(Mutation *m) { return sketch_decorate(&m->grower); }
static bool remove_decoration(Mutation *m) { return sketch_undecorate(&m->grower); }

static const struct {
  unsigned weight;
  bool (*apply)(Mutation *m);
} mutations[] = {
    {30, toggle_flag},      {30, change_constant}, {12, shift_constants}, {20, change_mask},      {10, change_operand},
    {10, take_other_value}, {8, swap_operands},    {20, swap_word},       {2, toggle_volatile},   {5, add_use},
    {12, wrap_operand},     {3, add_statement},    {4, remove_line},      {5, hoist_line},        {6, splice},
    {6, change_width},      {3, change_lanes},     {5, add_decoration},   {2, remove_decoration}, {2, make_atomic},
    {4, repeat_line},       {5, narrow_operand},   {3, duplicate_line},   {1, end_in_tail_call}};

static void mutate_once(Sketch *s, const Sketch *donor, Random *random, unsigned version) {
  unsigned total = 0;
  for (size_t i = 0; i < COUNT_OF(mutations); i++)
    total += mutations[i].weight;
  for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
    Mutation m = {grower_for(s, random, version), s, donor, random, .position = random_below(random, s->lines.count)};
    m.line = s->lines.items[m.position];
    size_t chosen = 0;
    for (unsigned draw = random_below(random, total); draw >= mutations[chosen].weight; chosen++)
      draw -= mutations[chosen].weight;
    if (m.line.kind != LINE_LABEL && mutations[chosen].apply(&m))
      return;
  }
}

bool sketch_hoist_line(Grower *g, uint32_t position) {
  Mutation m = {*g, g->sketch, NULL, g->random, position, g->sketch->lines.items[position]};
  return m.line.kind != LINE_LABEL && hoist_line(&m);
}

void sketch_mutate(Sketch *s, const Sketch *donor, Random *random, unsigned version) {
  do
    mutate_once(s, donor, random, version);
  while (random_percent(random, 40));
  if (random_percent(random, 80) || s->lines.count > MAX_LINES)
    sketch_sweep(s);
}
