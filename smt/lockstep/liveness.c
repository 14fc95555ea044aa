#include "smt/lockstep/simulation.h"

static void mark_live(const Cfg *cfg, IdList *live, Value v, IdList *pending) {
  const Function *f = cfg->function;
  while (pending->count) {
    Value block = vec_pop(pending);
    IdList *list = &live[ir_index(f, block)];
    bool is_home = block == ir_block(f, v);
    if ((list->count && vec_last(list) == v) || (is_home && ir_op(f, v) != OP_PHI) || !cfg_reachable(cfg, block))
      continue;
    vec_push(list, v);
    if (!is_home)
      VEC_EACH (from, &cfg_block(cfg, block)->predecessors)
        vec_push(pending, *from);
  }
}

IdList *live_values(const Cfg *cfg) {
  const Function *f = cfg->function;
  IdList *live = NEW(IdList, f->blocks.count), pending = {0};
  for (Value v = 1; v < f->nodes.count; v++) {
    if (!ir_is_placed(f, v))
      continue;
    IR_EACH_USE (use, f, v) {
      Value user = ir_user(f, use);
      if (ir_is_placed(f, user))
        vec_push(&pending, ir_op(f, user) == OP_PHI ? ir_use(f, use + 1)->value : ir_block(f, user));
    }
    mark_live(cfg, live, v, &pending);
  }
  vec_free(&pending);
  return live;
}

IdList live_before(const Simulation *s, Side side, Value v) {
  const Function *f = side_function(s, side);
  IdList live = {0};
  vec_assign(&live, &s->live[side][ir_index(f, ir_block(f, v))]);
  for (Value earlier = ir_next(f, ir_block(f, v)); earlier != v; earlier = ir_next(f, earlier))
    if (ir_op(f, earlier) != OP_PHI && ir_use_count(f, earlier))
      vec_push(&live, earlier);
  return live;
}
