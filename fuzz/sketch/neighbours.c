// The inputs next to one on which a rewrite has fired: first the smaller ones, and then each single change of the rest.
#include "fuzz/sketch/grow.h"

enum {
  MAX_SMALLER = 48,
  MAX_EASIER = 3,
  CONSTANTS_EACH = 6,
  WORDS_EACH = 6,
  VALUES_EACH = 3,
  WINDOW_DEPTH = 3,
  MAX_VARIANTS = 200,
  MAX_BOUNDARY_VARIANTS = 80,
  GENERAL_VARIANTS = 48,
  RANDOM_VARIANTS = 40
};

uint32_t sketch_size(const Sketch *s) {
  uint32_t size = s->lines.count;
  VEC_EACH (parameter, &s->parameters)
    size += parameter->attributes != 0;
  return size + (s->head != 0) + (s->ending != 0);
}

uint64_t sketch_outline(const Sketch *s) {
  IdList words = {0};
  VEC_EACH (line, &s->lines) {
    const char *callee = strstr(sketch_text(s, line->form), "@llvm."), *word = sketch_text(s, line->opcode);
    word = callee ? callee + strlen("@llvm.") : word;
    vec_push(&words, (uint32_t)hash_bytes(word, strcspn(word, ".")));
    for (uint32_t i = 0; i < line->count; i++)
      vec_push(&words,
               sketch_operand(s, line, i)->local ? sketch_position_of(s, sketch_operand(s, line, i)->local) : 0);
  }
  uint64_t hash = hash_bytes(words.items, words.count * sizeof *words.items);
  vec_free(&words);
  return hash;
}

Sketch *sketches_add_copy(Sketches *out, const Sketch *s) {
  vec_extend(out, out->count + 1);
  sketch_copy(&vec_last(out), s);
  return &vec_last(out);
}

void sketches_keep_if(Sketches *out, bool is_wanted) {
  if (!is_wanted)
    sketch_free(&out->items[--out->count]);
}

static bool has_plain_value(const Sketch *s, const SketchLine *line) {
  return line->type && line->kind != LINE_PAD && line->kind != LINE_TERMINATOR && !line_is(s, line, "alloca") &&
         text_shape(s->pool, line->type).sort != SORT_OTHER;
}

static bool is_defined(const Sketch *s, LocalId local) {
  VEC_EACH (parameter, &s->parameters)
    if (parameter->local == local)
      return true;
  return !local || sketch_position_of(s, local) < s->lines.count;
}

// One block that returns the line's value. What the line needs from a phi becomes a parameter.
static void cut_out(Sketch *s, uint32_t position, bool keeps_memory) {
  SketchLine root = s->lines.items[position];
  s->lines.count = position + 1;
  for (uint32_t i = position; i > 0; i--) {
    const SketchLine *line = &s->lines.items[i];
    bool is_effect = !line->local && line->kind != LINE_TERMINATOR && keeps_memory;
    if (line->kind == LINE_PHI || (!is_effect && !has_plain_value(s, line) && !line_is(s, line, "alloca")))
      vec_remove(&s->lines, i);
  }
  char *text = format_string("ret %s %%v%u", sketch_text(s, root.type), root.local);
  vec_push(&s->lines, sketch_read_line(s, text));
  free(text);
  VEC_EACH (line, &s->lines)
    for (uint32_t i = 0; i < line->count; i++)
      if (!is_defined(s, sketch_operand(s, line, i)->local))
        sketch_replace(s, sketch_operand(s, line, i)->local, sketch_add_parameter(s, sketch_operand(s, line, i)->type));
  s->head = s->result == root.type ? s->head : 0;
  s->result = root.type;
}

static void mark_within(const Sketch *s, LocalId local, unsigned depth, bool *is_near) {
  uint32_t at = depth ? sketch_position_of(s, local) : s->lines.count;
  for (uint32_t i = 0; at < s->lines.count && i < s->lines.items[at].count; i++)
    mark_within(s, sketch_operand(s, &s->lines.items[at], i)->local, depth - 1, is_near);
  is_near[at] = true;
}

// A rewrite seldom looks far, so what lies deeper beneath the result becomes a parameter.
static void cut_depth(Sketch *s) {
  bool *is_near = NEW(bool, s->lines.count + 1);
  mark_within(s, sketch_operand(s, &vec_last(&s->lines), 0)->local, WINDOW_DEPTH, is_near);
  for (uint32_t at = 1; at < s->lines.count; at++)
    if (!is_near[at] && has_plain_value(s, &s->lines.items[at]))
      sketch_replace(s, s->lines.items[at].local, sketch_add_parameter(s, s->lines.items[at].type));
  free(is_near);
}

// The function ends after the line, or its value is a parameter, or it is gone.
static bool shrink(Sketch *s, uint32_t position, unsigned way, bool is_shallow) {
  SketchLine line = s->lines.items[position];
  if (way < 2 && has_plain_value(s, &line) && line.kind != LINE_PHI) {
    cut_out(s, position, way);
    if (is_shallow && !way)
      cut_depth(s);
  } else if (way == 2 && has_plain_value(s, &line)) {
    sketch_replace(s, line.local, sketch_add_parameter(s, line.type));
    vec_remove(&s->lines, position);
  } else if (way == 2 && !line.local && line.kind != LINE_TERMINATOR) {
    vec_remove(&s->lines, position);
  } else {
    return false;
  }
  sketch_sweep(s);
  return true;
}

void sketches_thin_out(Sketches *out, uint32_t first, uint32_t most, Random *random) {
  while (out->count - first > most) {
    uint32_t index = first + random_below(random, out->count - first);
    sketch_free(&out->items[index]);
    out->items[index] = vec_pop(out);
  }
}

void sketch_add_smaller(Sketches *out, const Sketch *s, Random *random) {
  uint32_t size = sketch_size(s), step = 1 + s->lines.count / MAX_SMALLER;
  bool has_memory = false;
  VEC_EACH (line, &s->lines)
    has_memory |= line->kind == LINE_MEMORY && !line->local;
  // In a long function, each line is first tried as the root of a small graph.
  bool is_long = s->lines.count > MAX_SMALLER / 3;
  for (uint32_t position = 1; is_long && position < MIN(s->lines.count, 2 * MAX_SMALLER); position++) {
    Sketch *window = sketches_add_copy(out, s);
    sketches_keep_if(out, shrink(window, position, 0, true));
  }
  uint32_t windows = out->count;
  for (uint32_t position = 1 + random_below(random, step); position < s->lines.count; position += step) {
    for (unsigned way = 0; way < 3; way += way || has_memory ? 1 : 2) {
      Sketch *smaller = sketches_add_copy(out, s);
      sketches_keep_if(out, shrink(smaller, position, way, false) && sketch_size(smaller) < size);
    }
  }
  sketches_thin_out(out, windows, is_long ? MAX_SMALLER / 3 : MAX_SMALLER, random);
  uint32_t others = out->count;
  for (uint32_t position = 1; position < s->lines.count; position++)
    for (uint32_t way = 0; way < 2 && s->lines.items[position].kind == LINE_TERMINATOR; way++)
      sketches_keep_if(out, sketch_take_one_way(sketches_add_copy(out, s), position, way));
  sketches_thin_out(out, others, MAX_SMALLER / 3, random);
  Sketch *bare = sketches_add_copy(out, s);
  Grower g = grower_for(bare, random, 0);
  while (sketch_undecorate(&g))
    ;
  sketches_keep_if(out, sketch_size(bare) < size);
}

// A flag that the rewrite does not ask for can only hide its fault.
static void drop_flags(Sketch *s) {
  VEC_EACH (line, &s->lines)
    line->flags = 0;
}

// Each width is a quarter of what it was, so that the casts stay valid.
static bool narrow_all(Sketch *s) {
  static const unsigned widths[][2] = {{16, 4}, {32, 8}, {64, 16}, {128, 32}};
  bool changed = sketch_retype(s, pool_string(s->pool, "i8"), pool_string(s->pool, "i2"));
  for (size_t i = 0; i < COUNT_OF(widths); i++)
    changed |= sketch_retype(s, text_integer(s->pool, (TypeShape){0}, widths[i][0]),
                             text_integer(s->pool, (TypeShape){0}, widths[i][1]));
  return changed;
}

void sketch_add_easier(Sketches *out, const Sketch *s, Random *random) {
  drop_flags(sketches_add_copy(out, s));
  sketches_keep_if(out, narrow_all(sketches_add_copy(out, s)));
  uint32_t first = out->count;
  sketch_add_smaller(out, s, random);
  if (s->lines.count <= MAX_SMALLER / 3)
    sketches_thin_out(out, first, MAX_EASIER, random);
  for (uint32_t i = first; i < out->count; i++)
    if (random_percent(random, 50))
      drop_flags(&out->items[i]);
}

static void add_flag_variants(Sketches *out, const Sketch *s, uint32_t position, const Grower *g) {
  const SketchLine *line = &s->lines.items[position];
  for (unsigned left = line_allowed_flags(s, line); left; left &= left - 1) {
    unsigned flags = valid_flags(g, line, line->flags ^ (left & -left));
    if (flags != line->flags)
      sketches_add_copy(out, s)->lines.items[position].flags = flags;
  }
}

static void add_operand_variants(Sketches *out, const Sketch *s, uint32_t operand, Grower *g) {
  const SketchOperand *own = &s->operands.items[operand];
  Bits value;
  if (own->role == ROLE_CONSTANT && text_shape(s->pool, own->type).sort == SORT_BOOL &&
      constant_bits(s->pool, own->constant, &value))
    sketches_add_copy(out, s)->operands.items[operand].constant = integer_constant(s->pool, own->type, !value);
  if (own->role != ROLE_FREE)
    return;
  for (unsigned i = 0; i < (own->local ? 1 : CONSTANTS_EACH); i++) {
    g->sketch = sketches_add_copy(out, s);
    grow_constant(g, operand);
  }
  SketchValues others = {0};
  sketch_values_at(s, sketch_position_of_use(s, operand), own->type, &others);
  for (uint32_t i = others.count; i-- && i + VALUES_EACH >= others.count;)
    sketch_set_operand(sketches_add_copy(out, s), operand, others.items[i]);
  vec_free(&others);
  g->sketch = sketches_add_copy(out, s);
  sketches_keep_if(out, sketch_narrow_operand(g, operand));
  g->sketch = sketches_add_copy(out, s);
  g->room = 2;
  sketches_keep_if(out, sketch_wrap_operand(g, operand));
  sketch_set_operand(sketches_add_copy(out, s), operand, (SketchOperand){.constant = pool_string(s->pool, "undef")});
  Sketch *freed = sketches_add_copy(out, s);
  sketch_set_operand(freed, operand, sketch_add_parameter(freed, own->type));
  freed = sketches_add_copy(out, s);
  sketch_set_operand(freed, operand, sketch_add_parameter(freed, own->type));
  drop_flags(freed);
}

// Its operands and, as far as they apply, its flags stay.
static void add_opcode_variants(Sketches *out, const Sketch *s, uint32_t position, unsigned version) {
  const char *own = sketch_text(s, s->lines.items[position].opcode);
  const WordGroup *group = word_groups;
  while (group < word_groups + word_group_count &&
         (strcmp(group->opcodes, group->words) != 0 || !listed_word(group->opcodes, own, strlen(own))))
    group++;
  if (s->lines.items[position].kind != LINE_BINARY || group == word_groups + word_group_count)
    return;
  for (const char *word = group->words; *word; word += strcspn(word, " "), word += *word != 0) {
    Sketch *other = sketches_add_copy(out, s);
    SketchLine *line = &other->lines.items[position];
    line->opcode = pool_intern(s->pool, word, strcspn(word, " "));
    line->flags = valid_flags(&(Grower){.sketch = other, .version = version}, line, line->flags);
  }
}

static void add_type_variants(Sketches *out, const Sketch *s) {
  static const unsigned widths[] = {1, 3, 8, 16, 32, 33, 64};
  IdList elements = {0};
  VEC_EACH (parameter, &s->parameters)
    if (text_shape(s->pool, parameter->type).sort == SORT_INT)
      id_list_add_once(&elements, text_element(s->pool, parameter->type));
  VEC_EACH (element, &elements)
    for (size_t i = 0; i < COUNT_OF(widths); i++)
      sketches_keep_if(
          out, sketch_retype(sketches_add_copy(out, s), *element, text_integer(s->pool, (TypeShape){0}, widths[i])));
  vec_free(&elements);
  sketches_keep_if(out, sketch_set_lanes(sketches_add_copy(out, s), (TypeShape){0}));
  sketches_keep_if(out, sketch_set_lanes(sketches_add_copy(out, s), (TypeShape){.lanes = 2}));
}

static uint32_t count_uses(const Sketch *s, LocalId local) {
  uint32_t uses = 0;
  VEC_EACH (line, &s->lines)
    for (uint32_t i = 0; i < line->count; i++)
      uses += sketch_operand(s, line, i)->local == local;
  return uses;
}

// A rewrite mostly fires first on a special case, such as a factor of 1 or one value on both sides, where it is right.
// No single change leads out of that, so this makes several: fewer flags, less sharing, and ordinary constants.
static void generalize(Sketch *s, Random *random) {
  Bits common = 2 + random_below(random, 6);
  unsigned own_percent = random_percent(random, 50) ? 0 : 50, kept_percent = random_percent(random, 50) ? 0 : 50;
  for (uint32_t position = 1; position < s->lines.count; position++) {
    SketchLine *line = &s->lines.items[position];
    line->flags &= (unsigned)random_next(random);
    for (uint32_t operand = line->first; operand < line->first + line->count; operand++) {
      SketchOperand own = s->operands.items[operand];
      if (own.role != ROLE_FREE)
        continue;
      if (own.local && count_uses(s, own.local) > 1 && random_percent(random, 30))
        sketch_set_operand(s, operand, sketch_add_parameter(s, own.type));
      if (own.local || text_shape(s->pool, own.type).sort != SORT_INT || random_percent(random, kept_percent))
        continue;
      Bits value = random_percent(random, own_percent) ? 2 + random_below(random, 6) : common;
      s->operands.items[operand].constant = integer_constant(s->pool, own.type, value);
    }
  }
}

void sketch_add_variants(Sketches *out, const Sketch *s, Random *random, unsigned version) {
  Grower g = grower_for(sketches_add_copy(out, s), random, version);
  drop_flags(g.sketch);
  sketch_add_boundaries(out, s, random, version, MAX_BOUNDARY_VARIANTS);
  uint32_t first = out->count;
  for (uint32_t position = 1; position < s->lines.count; position++) {
    const SketchLine *line = &s->lines.items[position];
    add_flag_variants(out, s, position, &(Grower){.sketch = (Sketch *)s, .version = version});
    for (uint32_t i = 0; i < line->count; i++)
      add_operand_variants(out, s, line->first + i, &g);
    add_opcode_variants(out, s, position, version);
    for (unsigned i = 0; i < WORDS_EACH && line->kind != LINE_BINARY; i++) {
      g.sketch = sketches_add_copy(out, s);
      sketches_keep_if(out, sketch_swap_word(&g, position));
    }
    for (unsigned i = 0; i < CONSTANTS_EACH; i++) {
      g.sketch = sketches_add_copy(out, s);
      sketches_keep_if(out, sketch_shift_constants(&g, position));
    }
    sketches_keep_if(out, sketch_duplicate_line(sketches_add_copy(out, s), position));
    g.sketch = sketches_add_copy(out, s);
    if (random_percent(random, 50))
      sketch_extend_narrow_values(g.sketch, random);
    sketches_keep_if(out, sketch_end_in_tail_call(&g, position));
    sketches_keep_if(out, sketch_toggle_volatile(sketches_add_copy(out, s), position));
    sketches_keep_if(out, sketch_make_atomic(sketches_add_copy(out, s), position, random));
    SketchOperand value = line_value(line);
    if (has_plain_value(s, line) && sketch_has_room(s, position + 1))
      sketch_observe(sketches_add_copy(out, s), position + 1, &value, 1);
  }
  add_type_variants(out, s);
  sketch_extend_narrow_values(sketches_add_copy(out, s), random);
  sketches_thin_out(out, first, MAX_VARIANTS, random);
  for (unsigned i = 0; i < GENERAL_VARIANTS; i++)
    generalize(sketches_add_copy(out, s), random);
  for (unsigned i = 0; i < RANDOM_VARIANTS; i++)
    sketch_mutate(sketches_add_copy(out, s), NULL, random, version);
}
