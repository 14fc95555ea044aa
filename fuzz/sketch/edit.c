// Questions about a sketch, and the edits from which the others are made.
#include "fuzz/sketch/sketch.h"

enum { MAX_ANALYSED_BLOCKS = 64 };

void sketch_begin(Sketch *s, Pool *pool, Text result) {
  *s = (Sketch){.pool = pool, .result = result, .last_local = 1};
  vec_push(&s->lines, (SketchLine){.kind = LINE_LABEL, .local = 1});
}

void sketch_copy(Sketch *s, const Sketch *from) {
  *s = (Sketch){from->pool,
                from->preamble,
                .head = from->head,
                from->result,
                from->ending,
                from->variadic,
                .last_local = from->last_local};
  vec_assign(&s->entities, &from->entities);
  vec_assign(&s->parameters, &from->parameters);
  vec_assign(&s->lines, &from->lines);
  vec_assign(&s->operands, &from->operands);
}

void sketch_free(Sketch *s) {
  vec_free(&s->entities);
  vec_free(&s->parameters);
  vec_free(&s->lines);
  vec_free(&s->operands);
}

SketchOperand sketch_add_parameter(Sketch *s, Text type) {
  vec_push(&s->parameters, (SketchParameter){.local = ++s->last_local, .type = type});
  return (SketchOperand){.type = type, .local = s->last_local};
}

void sketch_insert(Sketch *s, uint32_t position, SketchLine line) {
  vec_push(&s->lines, line);
  memmove(s->lines.items + position + 1, s->lines.items + position, (s->lines.count - 1 - position) * sizeof line);
  s->lines.items[position] = line;
}

uint32_t sketch_position_of(const Sketch *s, LocalId local) {
  uint32_t position = local ? 0 : s->lines.count;
  while (position < s->lines.count && s->lines.items[position].local != local)
    position++;
  return position;
}

uint32_t sketch_user_of(const Sketch *s, uint32_t operand) {
  uint32_t position = 0;
  while (position < s->lines.count && operand - s->lines.items[position].first >= s->lines.items[position].count)
    position++;
  REQUIRE(position < s->lines.count);
  return position;
}

uint32_t sketch_block_of(const Sketch *s, uint32_t position) {
  for (position = MIN(position, s->lines.count - 1); s->lines.items[position].kind != LINE_LABEL;)
    position--;
  return position;
}

uint32_t sketch_block_end(const Sketch *s, uint32_t position) {
  while (position < s->lines.count && s->lines.items[position].kind != LINE_TERMINATOR)
    position++;
  return MIN(position, s->lines.count - 1);
}

uint32_t sketch_position_of_use(const Sketch *s, uint32_t operand) {
  uint32_t user = sketch_user_of(s, operand);
  const SketchLine *line = &s->lines.items[user];
  if (line->kind != LINE_PHI)
    return user;
  return sketch_block_end(s, sketch_position_of(s, sketch_operand(s, line, (operand - line->first) | 1)->local));
}

bool sketch_has_room(const Sketch *s, uint32_t position) {
  const SketchLine *line = &s->lines.items[position];
  return line->kind != LINE_LABEL && line->kind != LINE_PHI && line->kind != LINE_PAD &&
         *sketch_text(s, line[-1].marker) != 'm' && !line_is(s, line, "catchswitch");
}

// A bit for each block that dominates the one at the position, in the order of the text. In a function of very many
// blocks, only the entry is known to.
static uint64_t dominators_at(const Sketch *s, uint32_t position) {
  LocalId labels[MAX_ANALYSED_BLOCKS];
  uint64_t successors[MAX_ANALYSED_BLOCKS] = {0}, dominators[MAX_ANALYSED_BLOCKS] = {1};
  unsigned count = 0, own = 0, from = 0;
  for (uint32_t i = 0; i < s->lines.count; i++) {
    if (s->lines.items[i].kind != LINE_LABEL)
      continue;
    if (count == MAX_ANALYSED_BLOCKS)
      return 1;
    own = i <= position ? count : own;
    dominators[count] = count ? UINT64_MAX : 1;
    labels[count++] = s->lines.items[i].local;
  }
  VEC_EACH (line, &s->lines) {
    for (uint32_t i = 0; line->kind == LINE_TERMINATOR && i < line->count; i++)
      for (unsigned to = 0; to < count; to++)
        successors[from] |= (uint64_t)(sketch_operand(s, line, i)->local == labels[to]) << to;
    from += line->kind == LINE_TERMINATOR;
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (from = 0; from < count; from++) {
      for (uint64_t left = successors[from]; left; left &= left - 1) {
        unsigned to = bits_trailing_zeros(left);
        uint64_t kept = dominators[to] & (dominators[from] | (uint64_t)1 << to);
        changed |= kept != dominators[to];
        dominators[to] = kept;
      }
    }
  }
  return dominators[own] == UINT64_MAX ? 1 : dominators[own];
}

void sketch_values_at(const Sketch *s, uint32_t position, Text type, SketchValues *values) {
  values->count = 0;
  VEC_EACH (parameter, &s->parameters)
    if (!type || parameter->type == type)
      vec_push(values, (SketchOperand){.type = parameter->type, .local = parameter->local});
  uint32_t own = sketch_block_of(s, position), block = 0;
  uint64_t dominators = own ? dominators_at(s, position) : 1;
  for (uint32_t i = 1; i < s->lines.count; i++) {
    const SketchLine *line = &s->lines.items[i];
    if (line->kind == LINE_LABEL) {
      block = i;
      dominators >>= 1;
    } else if (line->type && (!type || line->type == type) && (block == own ? i < position : dominators & 1)) {
      vec_push(values, line_value(line));
    }
  }
}

// Where a block comes to a phi by several edges, they must all bring the same value.
void sketch_set_operand(Sketch *s, uint32_t operand, SketchOperand value) {
  const SketchLine *user = &s->lines.items[sketch_user_of(s, operand)];
  for (SketchOperand *slot = sketch_operand(s, user, 0); slot < sketch_operand(s, user, user->count); slot++) {
    if (slot == s->operands.items + operand ||
        (user->kind == LINE_PHI && (slot - sketch_operand(s, user, 0)) % 2 == 0 &&
         slot[1].local == s->operands.items[operand + 1].local)) {
      slot->local = value.local;
      slot->constant = value.constant;
    }
  }
}

void sketch_replace(Sketch *s, LocalId old, SketchOperand value) {
  VEC_EACH (operand, &s->operands) {
    if (operand->local == old) {
      operand->local = value.local;
      operand->constant = value.constant;
    }
  }
}

uint32_t sketch_use_count(const Sketch *s, LocalId local) {
  uint32_t count = 0;
  VEC_EACH (line, &s->lines)
    for (uint32_t i = 0; i < line->count; i++)
      count += sketch_operand(s, line, i)->local == local;
  return count;
}

static bool may_be_swept(const Sketch *s, const SketchLine *line) {
  if (line->kind == LINE_CALL)
    return strstr(sketch_text(s, line->form), "@llvm.");
  return line->kind != LINE_LABEL && line->kind != LINE_PAD && line->kind != LINE_TERMINATOR &&
         (line->kind != LINE_MEMORY || line_is(s, line, "load"));
}

void sketch_sweep(Sketch *s) {
  uint32_t *uses = NEW(uint32_t, s->last_local + 1);
  VEC_EACH (line, &s->lines)
    for (uint32_t i = 0; i < line->count; i++)
      uses[MIN(sketch_operand(s, line, i)->local, s->last_local)]++;
  for (uint32_t position = s->lines.count; position--;) {
    const SketchLine *line = &s->lines.items[position];
    if (!line->local || uses[line->local] || !may_be_swept(s, line))
      continue;
    for (uint32_t i = 0; i < line->count; i++)
      uses[MIN(sketch_operand(s, line, i)->local, s->last_local)]--;
    vec_remove(&s->lines, position);
  }
  bool keeps_prototype = false; // for a musttail call
  VEC_EACH (line, &s->lines)
    keeps_prototype |= *sketch_text(s, line->marker) == 'm';
  for (uint32_t i = keeps_prototype ? 0 : s->parameters.count; i--;)
    if (!uses[s->parameters.items[i].local])
      vec_remove(&s->parameters, i);
  free(uses);
}
