// The variants of an input whose constants are at the ends of their range.
#include "fuzz/sketch/grow.h"

enum { MAX_VARIED_LINES = 48 };

// The two constants are the halves of a sum at either end of the signed range, which may itself be out of it by one.
static void add_sum_variants(Sketches *out, const Sketch *s, uint32_t position, unsigned bits) {
  Bits half = bits_sign(bits) / 2;
  const Bits halves[][2] = {{-half, -half}, {-half, 1 - half}, {half, half - 1}, {half, half}};
  for (size_t i = 0; i < COUNT_OF(halves); i++) {
    Sketch *twice = sketches_add_copy(out, s);
    bool is_repeated = sketch_repeat_line(twice, position);
    for (uint32_t k = 0; is_repeated && k < 2; k++) {
      SketchOperand *constant = sketch_operand(twice, &twice->lines.items[position + k], 1);
      constant->constant = integer_constant(s->pool, constant->type, halves[i][k]);
    }
    sketches_keep_if(out, is_repeated);
  }
}

// Where a pass computes with constants, it is those at the ends of the range that overflow.
static void add_boundary_variants(Sketches *out, const Sketch *s, Random *random) {
  uint32_t step = 1 + s->lines.count / MAX_VARIED_LINES;
  for (uint32_t position = 1 + random_below(random, step); position < s->lines.count; position += step) {
    const SketchLine *line = &s->lines.items[position];
    for (uint32_t operand = line->first; operand < line->first + line->count; operand++) {
      SketchOperand own = s->operands.items[operand];
      TypeShape shape = text_shape(s->pool, own.type);
      if (own.local || own.role != ROLE_FREE || shape.sort != SORT_INT || shape.bits > MAX_BITS)
        continue;
      const Bits boundaries[] = {bits_sign(shape.bits), bits_signed_max(shape.bits), bits_mask(shape.bits)};
      for (size_t i = 0; i < COUNT_OF(boundaries); i++)
        sketch_set_operand(sketches_add_copy(out, s), operand,
                           (SketchOperand){.constant = integer_constant(s->pool, own.type, boundaries[i])});
      if (operand > line->first && (line_is(s, line, "add") || line_is(s, line, "sub")))
        add_sum_variants(out, s, position, shape.bits);
    }
  }
}

// The boundaries matter most where an instruction promises not to wrap, and at the width of the compiler's own
// integers.
static void add_in_three_forms(Sketches *out, const Sketch *s, Random *random, unsigned version) {
  const Grower *g = &(Grower){.sketch = (Sketch *)s, .version = version};
  Sketch other;
  add_boundary_variants(out, s, random);
  sketch_copy(&other, s);
  VEC_EACH (line, &other.lines)
    if (line->kind == LINE_BINARY && text_shape(s->pool, line->type).sort == SORT_INT)
      line->flags = valid_flags(g, line, ~0U);
  add_boundary_variants(out, &other, random);
  sketch_free(&other);
  sketch_copy(&other, s);
  Text widest = 0;
  VEC_EACH (operand, &s->operands)
    if (text_shape(s->pool, operand->type).sort == SORT_INT &&
        text_shape(s->pool, operand->type).bits > text_shape(s->pool, widest).bits)
      widest = text_element(s->pool, operand->type);
  if (widest && text_shape(s->pool, widest).bits < 64 && sketch_retype(&other, widest, pool_string(s->pool, "i64")))
    add_boundary_variants(out, &other, random);
  sketch_free(&other);
}

// Each comparison of order then has its boundary on the other side.
static void toggle_strictness(Sketch *s) {
  VEC_EACH (line, &s->lines) {
    char *form = copy_string(sketch_text(s, line->form));
    if (line_is(s, line, "icmp") && (*form == 's' || *form == 'u')) {
      form[2] = form[2] == 't' ? 'e' : 't';
      line->form = pool_string(s->pool, form);
    }
    free(form);
  }
}

void sketch_add_boundaries(Sketches *out, const Sketch *s, Random *random, unsigned version, uint32_t most) {
  uint32_t first = out->count;
  Sketch base;
  sketch_copy(&base, s);
  if (random_percent(random, 35))
    toggle_strictness(&base);
  add_in_three_forms(out, &base, random, version);
  sketches_thin_out(out, first, most, random);
  sketch_free(&base);
}
