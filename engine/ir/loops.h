// The natural loops of a control-flow graph. A loop is named by its header.
#pragma once

#include "engine/ir/cfg.h"

typedef struct {
  const Cfg *cfg;
  Value *innermost; // by block index; 0 outside every loop
  Value *parents;   // by a header's index
} Loops;

void loops_find(Loops *loops, const Cfg *cfg);
void loops_free(Loops *loops);

static inline Value loop_round(const Loops *loops, Value block) {
  return loops->innermost[ir_index(loops->cfg->function, block)];
}
static inline Value loop_parent(const Loops *loops, Value header) {
  return loops->parents[ir_index(loops->cfg->function, header)];
}
bool loop_contains(const Loops *loops, Value header, Value block);
bool loop_defines(const Loops *loops, Value header, Value v); // it is an instruction inside the loop
bool loop_is_left_from(const Loops *loops, Value header, Value block);
static inline bool cfg_is_back_edge(const Cfg *cfg, Value from, Value to) {
  return cfg_reachable(cfg, from) && cfg_block_dominates(cfg, to, from);
}
