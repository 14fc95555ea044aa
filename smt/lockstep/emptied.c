// Loops that a pass has emptied, and left as a branch that never goes back. Which loops these are only steers the
// search: a head that is no cut is just run through, and a side may always wait.
#include "smt/lockstep/simulation.h"

static bool never_comes_back(const Cfg *cfg, Value head) {
  const Function *f = cfg->function;
  VEC_EACH (from, &cfg_block(cfg, head)->predecessors) {
    Value branch = ir_terminator(f, *from);
    if (cfg_reachable(cfg, *from) && cfg_retreats(cfg, *from, head) &&
        (ir_op(f, branch) != OP_BRANCH || !ir_is_int_constant(f, ir_operand(f, branch, 0)) ||
         ir_operand(f, branch, ir_immediate(f, ir_operand(f, branch, 0)) ? 1 : 2) == head))
      return false;
  }
  return true;
}

static bool has_events(const Simulation *s, Value head) {
  const Function *f = side_function(s, SOURCE);
  VEC_EACH (block, &s->cfgs[SOURCE].order)
    if (loop_contains(&s->loops[SOURCE], head, *block))
      IR_EACH_INSTRUCTION (v, f, *block)
        if (is_event(f, v))
          return true;
  return false;
}

void find_emptied_loops(Simulation *s) {
  IdList heads[2] = {0};
  for (Side side = SOURCE; side <= TARGET; side++)
    VEC_EACH (block, &side_function(s, side)->blocks)
      if (cfg_reachable(&s->cfgs[side], *block) && cfg_block(&s->cfgs[side], *block)->heads_cycle)
        vec_push(&heads[side], *block);
  for (uint32_t i = 0; !s->is_rigid && heads[SOURCE].count == heads[TARGET].count && i < heads[SOURCE].count; i++) {
    Value from = heads[SOURCE].items[i], to = heads[TARGET].items[i];
    if (!never_comes_back(&s->cfgs[TARGET], to) || never_comes_back(&s->cfgs[SOURCE], from) || has_events(s, from))
      continue;
    map_add(&s->emptied, key_pair(SOURCE, from));
    map_add(&s->emptied, key_pair(TARGET, to));
  }
  vec_free(&heads[SOURCE]);
  vec_free(&heads[TARGET]);
}
