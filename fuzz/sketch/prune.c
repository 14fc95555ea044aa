// Taking control flow out of a sketch.
#include "fuzz/sketch/grow.h"

static bool goes_to(const Sketch *s, const SketchLine *terminator, LocalId label) {
  for (uint32_t i = 0; i < terminator->count; i++)
    if (sketch_operand(s, terminator, i)->local == label)
      return true;
  return false;
}

static IdList reachable_labels(const Sketch *s) {
  IdList labels = {0};
  vec_push(&labels, s->lines.items->local);
  for (uint32_t next = 0; next < labels.count; next++) {
    const SketchLine *end = &s->lines.items[sketch_block_end(s, sketch_position_of(s, labels.items[next]))];
    VEC_EACH (line, &s->lines)
      if (line->kind == LINE_LABEL && goes_to(s, end, line->local))
        id_list_add_once(&labels, line->local);
  }
  return labels;
}

static void drop_unreachable_blocks(Sketch *s) {
  IdList labels = reachable_labels(s);
  uint32_t kept = 0;
  bool is_reached = true;
  VEC_EACH (line, &s->lines) {
    is_reached = line->kind == LINE_LABEL ? id_list_contains(&labels, line->local) : is_reached;
    if (is_reached)
      s->lines.items[kept++] = *line;
  }
  s->lines.count = kept;
  vec_free(&labels);
}

// Keeps one entry for each block that still comes to it. The edited block, if that does, has only one edge.
static void mend_phi(Sketch *s, uint32_t position, LocalId edited) {
  SketchLine *phi = &s->lines.items[position];
  LocalId own = s->lines.items[sketch_block_of(s, position)].local;
  Buffer form = {0};
  uint32_t kept = 0;
  bool has_edited = false;
  buffer_add(&form, sketch_text(s, phi->type));
  for (uint32_t i = 0; i + 1 < phi->count; i += 2) {
    LocalId from = sketch_operand(s, phi, i + 1)->local;
    uint32_t at = sketch_position_of(s, from);
    if (at == s->lines.count || !goes_to(s, &s->lines.items[sketch_block_end(s, at)], own) ||
        (from == edited && has_edited))
      continue;
    has_edited |= from == edited;
    buffer_printf(&form, "%s [ %c, %c ]", kept ? "," : "", OPERAND_HOLE, OPERAND_HOLE);
    *sketch_operand(s, phi, kept++) = *sketch_operand(s, phi, i);
    *sketch_operand(s, phi, kept++) = *sketch_operand(s, phi, i + 1);
  }
  phi->count = kept;
  phi->form = pool_string(s->pool, form.items);
  vec_free(&form);
}

// A block that only the one before it comes to, by a plain branch, joins that one.
static bool join_block(Sketch *s, uint32_t position) {
  const SketchLine *label = &s->lines.items[position], *jump = label - 1;
  LocalId own = label->local;
  if (label->kind != LINE_LABEL || label[1].kind == LINE_PHI || !line_is(s, jump, "br") || jump->count != 1 ||
      !goes_to(s, jump, own))
    return false;
  VEC_EACH (line, &s->lines)
    if (line != jump && line->kind != LINE_PHI && goes_to(s, line, own))
      return false;
  sketch_replace(s, own, (SketchOperand){.local = s->lines.items[sketch_block_of(s, position - 1)].local});
  vec_remove(&s->lines, position);
  vec_remove(&s->lines, position - 1);
  return true;
}

bool sketch_take_one_way(Sketch *s, uint32_t position, uint32_t way) {
  SketchLine old = s->lines.items[position];
  uint32_t target = way < old.count ? sketch_position_of(s, sketch_operand(s, &old, old.count - 1 - way)->local) : 0;
  if (old.kind != LINE_TERMINATOR || old.local || old.count < 2 || !target || target == s->lines.count ||
      s->lines.items[target].kind != LINE_LABEL || s->lines.items[target + 1].kind == LINE_PAD ||
      line_is(s, &s->lines.items[target + 1], "catchswitch"))
    return false;
  LocalId edited = s->lines.items[sketch_block_of(s, position)].local;
  char *text = format_string("br label %%v%u", s->lines.items[target].local);
  SketchLine jump = sketch_read_line(s, text);
  s->lines.items[position] = jump;
  free(text);
  drop_unreachable_blocks(s);
  for (uint32_t at = s->lines.count; at--;) {
    if (s->lines.items[at].kind != LINE_PHI)
      continue;
    mend_phi(s, at, edited);
    if (s->lines.items[at].count == 2) {
      sketch_replace(s, s->lines.items[at].local, *sketch_operand(s, &s->lines.items[at], 0));
      vec_remove(&s->lines, at);
    }
  }
  for (uint32_t at = s->lines.count - 1; at > 1; at--)
    at -= join_block(s, at);
  sketch_sweep(s);
  return true;
}
