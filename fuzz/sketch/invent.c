// A function from nothing.
#include "fuzz/sketch/grow.h"

enum { ROOMY_INSTRUCTIONS = 40, SMALL_INSTRUCTIONS = 7 };

void sketch_invent(Sketch *s, Pool *pool, Random *random, unsigned version, bool is_roomy) {
  Text preamble = s->preamble;
  sketch_begin(s, pool, 0);
  s->preamble = preamble;
  Grower g = grower_for(s, random, version);
  g.is_arithmetic = random_percent(random, is_roomy && !g.lanes.lanes ? 75 : 40);
  s->result = grow_type(&g);
  char *text = format_string("ret %s poison", sketch_text(s, s->result));
  vec_push(&s->lines, sketch_read_line(s, text));
  free(text);
  g.room = is_roomy ? ROOMY_INSTRUCTIONS : SMALL_INSTRUCTIONS;
  g.depth = random_percent(random, 75) ? 2 : 3;
  SketchValues roots = {0};
  for (; is_roomy && g.room > SMALL_INSTRUCTIONS / 2; g.nearby = s->operands.count) {
    SketchOperand root = grow_value(&g, s->lines.count - 1, grow_type(&g));
    if (root.local)
      vec_push(&roots, root);
  }
  if (roots.count)
    sketch_observe(s, s->lines.count - 1, roots.items, roots.count);
  vec_free(&roots);
  g.is_arithmetic &= random_percent(random, 90);
  if (!g.is_arithmetic && random_percent(random, 25))
    grow_statement(&g, s->lines.count - 1);
  SketchOperand result = grow_value(&g, s->lines.count - 1, s->result);
  sketch_set_operand(s, vec_last(&s->lines).first, result.local ? result : sketch_add_parameter(s, s->result));
  if (!g.is_arithmetic && random_percent(random, 10))
    grow_statement(&g, s->lines.count - 1);
  while (random_percent(random, is_roomy ? 4 : 15))
    sketch_decorate(&g);
}
