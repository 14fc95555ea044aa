// Changes to one line, which the mutator makes at random and the search makes in turn. Each fails, and leaves the
// sketch as it was, if the line is not of the kind.
#include "fuzz/sketch/grow.h"

#include "engine/ir/token.h"

static const char *nth_word(const char *list, Random *random) {
  unsigned count = 1;
  for (const char *at = list; *at; at++)
    count += *at == ' ';
  for (unsigned skipped = random_below(random, count); skipped; skipped--)
    list += strcspn(list, " ") + 1;
  return list;
}

// A callee's name goes on with its types.
static const char *find_word(const char *form, const char *words, size_t *length) {
  for (const char *word = words; *word; word += *length + (word[*length] != 0)) {
    *length = strcspn(word, " ");
    for (const char *at = form; (at = memmem(at, strlen(at), word, *length)); at++)
      if ((at == form || at[-1] == ' ') && (*word > '9' || !starts_with(at + *length, " x ")) &&
          (*word == '@' ? at[*length] == '.' : !at[*length] || at[*length] == ' '))
        return at;
  }
  return NULL;
}

bool sketch_swap_word(Grower *g, uint32_t position) {
  Sketch *s = g->sketch;
  SketchLine *line = &s->lines.items[position];
  const char *opcode = sketch_text(s, line->opcode), *form = sketch_text(s, line->form);
  for (size_t i = 0, start = random_below(g->random, (uint32_t)word_group_count); i < word_group_count; i++) {
    const WordGroup *group = &word_groups[(start + i) % word_group_count];
    if (!*opcode || !listed_word(group->opcodes, opcode, strlen(opcode)))
      continue;
    size_t length;
    const char *word = nth_word(group->words, g->random), *old = find_word(form, group->words, &length);
    if (strcmp(group->opcodes, group->words) == 0) {
      line->opcode = pool_intern(s->pool, word, strcspn(word, " "));
      line->flags = valid_flags(g, line, line->flags);
      return true;
    }
    if (!old || (line_is(s, line, "getelementptr") && (old != form || line->count != 2)))
      continue;
    char *swapped = format_string("%.*s%.*s%s", (int)(old - form), form, (int)strcspn(word, " "), word, old + length);
    line->form = pool_string(s->pool, swapped);
    free(swapped);
    return true;
  }
  return false;
}

bool sketch_toggle_volatile(Sketch *s, uint32_t position) {
  SketchLine *line = &s->lines.items[position];
  const char *form = sketch_text(s, line->form);
  if (line->kind != LINE_MEMORY || !line->count || starts_with(form, "atomic") || starts_with(form, "weak"))
    return false;
  char *toggled =
      starts_with(form, "volatile ") ? copy_string(form + strlen("volatile ")) : format_string("volatile %s", form);
  line->form = pool_string(s->pool, toggled);
  free(toggled);
  return true;
}

bool sketch_make_atomic(Sketch *s, uint32_t position, Random *random) {
  static const char *const orderings[] = {"unordered", "monotonic", "seq_cst"};
  SketchLine *line = &s->lines.items[position];
  const char *form = sketch_text(s, line->form), *alignment = strstr(form, ", align ");
  bool is_load = line_is(s, line, "load");
  if ((!is_load && !line_is(s, line, "store")) || !alignment || starts_with(form, "atomic"))
    return false;
  TypeShape shape = text_shape(s->pool, is_load ? line->type : sketch_operand(s, line, 0)->type);
  if (shape.lanes || (shape.sort != SORT_POINTER && (shape.bits < 8 || !bits_power_of_two(shape.bits))))
    return false;
  char *atomic = format_string("atomic %.*s %s, align 16%s", (int)(alignment - form), form, ONE_OF(orderings, random),
                               token_end(alignment + strlen(", align ")));
  line->form = pool_string(s->pool, atomic);
  free(atomic);
  return true;
}

// A new instruction takes the value's place in one of its uses, and is made to work on it.
bool sketch_wrap_operand(Grower *g, uint32_t operand) {
  Sketch *s = g->sketch;
  uint32_t first = s->operands.count;
  if (!sketch_has_room(s, sketch_position_of_use(s, operand)))
    return false;
  SketchOperand old = s->operands.items[operand];
  g->levels = 1 + random_percent(g->random, 25);
  SketchOperand value = grow_value(g, sketch_position_of_use(s, operand), old.type);
  while (first < s->operands.count && (s->operands.items[first].type != old.type || s->operands.items[first].role))
    first++;
  if (first < s->operands.count)
    sketch_set_operand(s, first, old);
  if (value.local)
    sketch_set_operand(s, operand, value);
  return true;
}

// The operand goes through a narrower type, as a value does that a program keeps in one.
bool sketch_narrow_operand(Grower *g, uint32_t operand) {
  Sketch *s = g->sketch;
  SketchOperand old = s->operands.items[operand];
  TypeShape shape = text_shape(s->pool, old.type);
  uint32_t position = sketch_position_of_use(s, operand);
  if (!old.local || shape.sort != SORT_INT || !sketch_has_room(s, position))
    return false;
  const char *wide = sketch_text(s, old.type),
             *narrow =
                 sketch_text(s, text_integer(s->pool, shape, MAX(shape.bits >> (1 + random_below(g->random, 2)), 1)));
  LocalId cut = ++s->last_local, back = ++s->last_local;
  char *texts[] = {format_string("%%v%u = trunc %s %%v%u to %s", cut, wide, old.local, narrow),
                   format_string("%%v%u = %s %s %%v%u to %s", back, random_percent(g->random, 50) ? "zext" : "sext",
                                 narrow, cut, wide)};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    SketchLine line = sketch_read_line(s, texts[i]);
    grow_flags(g, &line);
    sketch_insert(s, position++, line);
    free(texts[i]);
  }
  sketch_set_operand(s, operand, (SketchOperand){.local = back});
  return true;
}

static uint32_t copy_operands(Sketch *s, const SketchLine *line) {
  uint32_t first = s->operands.count;
  for (uint32_t i = 0; i < line->count; i++) {
    SketchOperand operand = *sketch_operand(s, line, i);
    vec_push(&s->operands, operand);
  }
  return first;
}

// The instruction is done twice over, as passes fold such pairs. The copy comes first, and takes the position.
bool sketch_repeat_line(Sketch *s, uint32_t position) {
  SketchLine outer = s->lines.items[position], inner = outer;
  if (!outer.count || outer.kind == LINE_TERMINATOR || !outer.type || *sketch_text(s, outer.marker) == 'm' ||
      sketch_operand(s, &outer, 0)->type != outer.type || !sketch_has_room(s, position))
    return false;
  inner.local = ++s->last_local;
  inner.first = copy_operands(s, &outer);
  sketch_insert(s, position, inner);
  sketch_set_operand(s, outer.first, line_value(&inner));
  return true;
}

// The same value is then computed twice, and both are used.
bool sketch_duplicate_line(Sketch *s, uint32_t position) {
  SketchLine copy = s->lines.items[position];
  if (!copy.type || !sketch_has_room(s, position) || copy.kind == LINE_TERMINATOR ||
      *sketch_text(s, copy.marker) == 'm' || text_shape(s->pool, copy.type).sort == SORT_OTHER)
    return false;
  copy.first = copy_operands(s, &copy);
  copy.local = ++s->last_local;
  SketchOperand value = line_value(&copy);
  sketch_insert(s, position + 1, copy);
  sketch_observe(s, position + 2, &value, 1);
  return true;
}

// The callee has the function's own prototype, as it must.
bool sketch_end_in_tail_call(Grower *g, uint32_t position) {
  Sketch *s = g->sketch;
  if (!line_is(s, &s->lines.items[position], "ret") || !s->lines.items[position].count || s->variadic ||
      !sketch_has_room(s, position))
    return false;
  Buffer arguments = {0};
  SketchValues values = {0};
  uint64_t prototype = hash_bytes(sketch_text(s, s->result), pool_size(s->pool, s->result));
  VEC_EACH (parameter, &s->parameters) {
    sketch_values_at(s, position, parameter->type, &values);
    LocalId local = random_percent(g->random, 50) ? vec_last(&values).local : parameter->local;
    buffer_printf(&arguments, "%s%s %s%%v%u", arguments.count ? ", " : "", sketch_text(s, parameter->type),
                  sketch_text(s, parameter->attributes), local);
    prototype = 3 * prototype + hash_bytes(sketch_text(s, parameter->type), pool_size(s->pool, parameter->type));
  }
  const char *head = sketch_text(s, s->head), *extension = strstr(head, "zeroext")   ? "zeroext "
                                                           : strstr(head, "signext") ? "signext "
                                                                                     : "";
  char *text = format_string("%%v%u = musttail call %s%s @tail.%x(%s)", ++s->last_local, extension,
                             sketch_text(s, s->result), (unsigned)prototype, buffer_string(&arguments));
  SketchOperand old = *sketch_operand(s, &s->lines.items[position], 0);
  SketchLine call = sketch_read_line(s, text);
  sketch_set_operand(s, s->lines.items[position].first, line_value(&call));
  sketch_insert(s, position, call);
  if (old.local)
    sketch_observe(s, position, &old, 1);
  free(text);
  vec_free(&values);
  vec_free(&arguments);
  return true;
}
