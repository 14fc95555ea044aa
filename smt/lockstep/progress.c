// The blocks in which a side may not stay for ever, because of llvm.loop.mustprogress on a loop round them.
// For the target every such block is found. For the source, only those of which it is certain.
#include "smt/lockstep/simulation.h"

static bool is_marked(const Cfg *cfg, Value latch) {
  return ir_flags(cfg->function, ir_terminator(cfg->function, latch)) & FLAG_MUST_PROGRESS;
}

// LLVM reads a loop's metadata only if all its latches agree.
static bool certainly_progresses(const Cfg *cfg, Value header, Value latch) {
  const Function *f = cfg->function;
  VEC_EACH (from, &cfg_block(cfg, header)->predecessors) {
    if (cfg_reachable(cfg, *from) && cfg_retreats(cfg, *from, header) &&
        (!cfg_block_dominates(cfg, header, *from) ||
         ir_node(f, ir_terminator(f, *from))->spelling.debug != ir_node(f, ir_terminator(f, latch))->spelling.debug))
      return false;
  }
  return true;
}

static void add_loop(const Cfg *cfg, Side side, Value header, Value latch, Map *blocks) {
  IdList pending = {0};
  Map seen = {0};
  map_add(&seen, header);
  map_add(blocks, key_pair(side, header));
  vec_push(&pending, latch);
  while (pending.count) {
    Value block = vec_pop(&pending);
    if (!cfg_reachable(cfg, block) || !map_add(&seen, block))
      continue;
    map_add(blocks, key_pair(side, block));
    VEC_EACH (from, &cfg_block(cfg, block)->predecessors)
      vec_push(&pending, *from);
  }
  vec_free(&pending);
  map_free(&seen);
}

void find_progress_loops(const Cfg *cfg, Side side, Map *blocks) {
  VEC_EACH (header, &cfg->order) {
    const IdList *predecessors = &cfg_block(cfg, *header)->predecessors;
    bool is_loop = false;
    VEC_EACH (latch, predecessors)
      is_loop |= cfg_reachable(cfg, *latch) && cfg_retreats(cfg, *latch, *header) && is_marked(cfg, *latch) &&
                 (side == TARGET || certainly_progresses(cfg, *header, *latch));
    VEC_EACH (latch, predecessors)
      if (is_loop && cfg_reachable(cfg, *latch) && cfg_retreats(cfg, *latch, *header))
        add_loop(cfg, side, *header, *latch, blocks);
  }
}

bool source_must_progress(const Simulation *s) {
  const Function *source = side_function(s, SOURCE);
  return words_imply(ir_text(source, source->unmodelled), "mustprogress");
}

// A run that spins ends up in one loop, if every edge that it takes back is a back edge. That loop must progress if its
// header is in one that must.
void note_progress(Simulation *s, Path *path, Side side, Value from, Value to) {
  bool must = map_get(&s->must_progress, key_pair(side, to));
  if (side == TARGET)
    path->stretch.target_was_free |= !must;
  else if (cfg_retreats(&s->cfgs[SOURCE], from, to) && !source_must_progress(s))
    path->stretch.source_spun_freely |= !must || !cfg_is_back_edge(&s->cfgs[SOURCE], from, to);
}
