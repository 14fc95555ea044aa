// The control-flow graph: edges, reverse postorder and dominators. Stays valid while no terminator changes.
#pragma once

#include "engine/ir/ir.h"

typedef struct {
  IdList successors, predecessors; // blocks, once for each edge
  uint32_t rank;                   // 1 + its place in reverse postorder; 0 when unreachable
  Value dominator;                 // the immediate one; 0 for the entry
  uint32_t tree_enter, tree_size;  // in a preorder walk of the dominator tree
  bool heads_cycle;                // the blocks with this mark break every cycle, irreducible ones too
} BlockInfo;

typedef struct {
  const Function *function;
  BlockInfo *blocks; // by block index
  uint32_t block_count;
  IdList order; // the reachable blocks in reverse postorder
  bool has_cycle;
} Cfg;

void cfg_build(Cfg *cfg, const Function *f);
void cfg_free(Cfg *cfg);

static inline BlockInfo *cfg_block(const Cfg *cfg, Value block) { return &cfg->blocks[ir_index(cfg->function, block)]; }
static inline bool cfg_reachable(const Cfg *cfg, Value block) { return cfg_block(cfg, block)->rank != 0; }
static inline bool cfg_retreats(const Cfg *cfg, Value from, Value to) {
  return cfg_block(cfg, to)->rank <= cfg_block(cfg, from)->rank;
}

// Everything dominates unreachable code.
bool cfg_block_dominates(const Cfg *cfg, Value above, Value below);
bool cfg_dominates(const Cfg *cfg, Value value, Value instruction); // strictly
bool cfg_dominates_use(const Cfg *cfg, Value value, UseId use);
