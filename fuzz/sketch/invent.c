// A function from nothing.
#include "fuzz/sketch/grow.h"

enum { ROOMY_INSTRUCTIONS = 40, ROOMY_LEVELS = 5, SMALL_INSTRUCTIONS = 7 };

static void store_value(Grower *g, SketchOperand value) {
  Sketch *s = g->sketch;
  SketchOperand address = sketch_add_parameter(s, pool_string(s->pool, "ptr"));
  char *text =
      format_string("store %s %%v%u, ptr %%v%u, align 1", sketch_text(s, value.type), value.local, address.local);
  sketch_insert(s, s->lines.count - 1, sketch_read_line(s, text));
  free(text);
}

static bool has_computed_operands(const Sketch *s, const SketchLine *line) {
  return (line->kind == LINE_BINARY || line->kind == LINE_COMPARE) &&
         sketch_position_of(s, sketch_operand(s, line, 0)->local) < s->lines.count &&
         sketch_position_of(s, sketch_operand(s, line, 1)->local) < s->lines.count;
}

// Another operation on the same operands, either way round, is a whole new shape for the price of one instruction.
static void add_rival_roots(Grower *g, SketchValues *roots) {
  Sketch *s = g->sketch;
  for (uint32_t position = s->lines.count - 1, block = sketch_block_of(s, position); position > block; position--) {
    const SketchLine line = s->lines.items[position];
    for (uint32_t swaps = 0; swaps < 2 && has_computed_operands(s, &line); swaps++) {
      SketchLine rival = line;
      rival.first = s->operands.count;
      rival.local = ++s->last_local;
      for (uint32_t i = 0; i < 2; i++) {
        SketchOperand operand = *sketch_operand(s, &line, i ^ swaps);
        vec_push(&s->operands, operand);
      }
      sketch_insert(s, position + 1, rival);
      sketch_swap_word(g, position + 1);
      grow_flags(g, &s->lines.items[position + 1]);
      vec_push(roots, line_value(&rival));
    }
  }
}

// A value must be used, and some passes care how.
static void add_roots(Grower *g, bool is_roomy) {
  unsigned room_left = is_roomy ? SMALL_INSTRUCTIONS : SMALL_INSTRUCTIONS - 1;
  Sketch *s = g->sketch;
  SketchValues roots = {0};
  while (g->room > room_left) {
    SketchOperand root = grow_value(g, s->lines.count - 1, grow_type(g));
    g->room -= g->room && !root.local;
    if (root.local && !g->is_arithmetic && random_percent(g->random, 60))
      store_value(g, root);
    else if (root.local)
      vec_push(&roots, root);
  }
  if (is_roomy)
    add_rival_roots(g, &roots);
  if (roots.count)
    sketch_observe(s, s->lines.count - 1, roots.items, roots.count);
  vec_free(&roots);
}

void sketch_invent(Sketch *s, Pool *pool, Random *random, unsigned version, bool is_roomy) {
  Text preamble = s->preamble;
  sketch_begin(s, pool, 0);
  s->preamble = preamble;
  Grower g = grower_for(s, random, version);
  g.is_arithmetic = random_percent(random, is_roomy && !g.lanes.lanes ? 75 : 40);
  grow_choose_preferences(&g);
  s->result = grow_type(&g);
  char *text = format_string("ret %s poison", sketch_text(s, s->result));
  vec_push(&s->lines, sketch_read_line(s, text));
  free(text);
  g.room = is_roomy ? ROOMY_INSTRUCTIONS : SMALL_INSTRUCTIONS;
  g.levels = is_roomy ? ROOMY_LEVELS : 2 + random_below(random, 3);
  if (is_roomy || (!g.is_arithmetic && random_percent(random, 20)))
    add_roots(&g, is_roomy);
  g.is_arithmetic &= random_percent(random, 90);
  if (!g.is_arithmetic && random_percent(random, 35)) {
    grow_statement(&g, s->lines.count - 1);
    g.levels = 1 + random_below(random, g.levels);
    g.room = MAX(g.room, 1);
  }
  SketchOperand result = grow_value(&g, s->lines.count - 1, s->result);
  sketch_set_operand(s, vec_last(&s->lines).first, result.local ? result : sketch_add_parameter(s, s->result));
  // What is made in one block is then used in another, or past an effect.
  while (!g.is_arithmetic && random_percent(random, 25)) {
    uint32_t position = 1 + random_below(random, s->lines.count - 1);
    g.room = SMALL_INSTRUCTIONS / 2;
    if (sketch_has_room(s, position))
      grow_statement(&g, position);
  }
  while (sketch_block_of(s, s->lines.count) && random_percent(random, 60))
    sketch_hoist_line(&g, 1 + random_below(random, s->lines.count - 1));
  if (!is_roomy && random_percent(random, 10))
    sketch_extend_narrow_values(s, random);
  while (random_percent(random, is_roomy ? 4 : 15))
    sketch_decorate(&g);
}
