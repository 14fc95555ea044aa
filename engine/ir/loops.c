#include "engine/ir/loops.h"

static void claim_blocks(Loops *loops, Value header) {
  const Cfg *cfg = loops->cfg;
  IdList pending = {0};
  VEC_EACH (from, &cfg_block(cfg, header)->predecessors)
    if (cfg_is_back_edge(cfg, *from, header))
      vec_push(&pending, *from);
  if (pending.count) {
    loops->parents[ir_index(cfg->function, header)] = loop_round(loops, header);
    loops->innermost[ir_index(cfg->function, header)] = header;
  }
  while (pending.count) {
    Value block = vec_pop(&pending);
    if (!cfg_reachable(cfg, block) || loop_round(loops, block) == header)
      continue;
    loops->innermost[ir_index(cfg->function, block)] = header;
    VEC_EACH (from, &cfg_block(cfg, block)->predecessors)
      vec_push(&pending, *from);
  }
  vec_free(&pending);
}

// An outer header comes first in reverse postorder, so the innermost loop claims a block last.
void loops_find(Loops *loops, const Cfg *cfg) {
  *loops = (Loops){cfg, NEW(Value, cfg->block_count), NEW(Value, cfg->block_count)};
  VEC_EACH (block, &cfg->order)
    if (cfg_block(cfg, *block)->heads_cycle)
      claim_blocks(loops, *block);
}

void loops_free(Loops *loops) {
  free(loops->innermost);
  free(loops->parents);
}

bool loop_contains(const Loops *loops, Value header, Value block) {
  Value loop = loop_round(loops, block);
  while (loop && loop != header)
    loop = loop_parent(loops, loop);
  return loop != 0;
}

bool loop_defines(const Loops *loops, Value header, Value v) {
  const Function *f = loops->cfg->function;
  return ir_is_placed(f, v) && loop_contains(loops, header, ir_block(f, v));
}

bool loop_is_left_from(const Loops *loops, Value header, Value block) {
  VEC_EACH (to, &cfg_block(loops->cfg, block)->successors)
    if (!loop_contains(loops, header, *to))
      return true;
  return false;
}
