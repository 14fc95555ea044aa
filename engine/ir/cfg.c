#include "engine/ir/cfg.h"

static void collect_edges(Cfg *cfg) {
  const Function *f = cfg->function;
  VEC_EACH (block, &f->blocks) {
    Value last = ir_terminator(f, *block);
    if (!operation_is_terminator(ir_operation(f, last)))
      continue;
    for (uint32_t i = 0; i < ir_operand_count(f, last); i++) {
      Value target = ir_operand(f, last, i);
      if (ir_op(f, target) != OP_BLOCK)
        continue;
      vec_push(&cfg_block(cfg, *block)->successors, target);
      vec_push(&cfg_block(cfg, target)->predecessors, *block);
    }
  }
}

static void order_blocks(Cfg *cfg) {
  typedef struct {
    Value block;
    uint32_t remaining;
  } Visit;
  VEC(Visit) stack = {0};
  IdList postorder = {0};
  Value entry = cfg->function->blocks.items[0];
  cfg_block(cfg, entry)->rank = 1;
  vec_push(&stack, (Visit){entry, cfg_block(cfg, entry)->successors.count});
  while (stack.count) {
    Visit *top = &vec_last(&stack);
    if (!top->remaining) {
      vec_push(&postorder, vec_pop(&stack).block);
      continue;
    }
    Value next = cfg_block(cfg, top->block)->successors.items[--top->remaining];
    if (cfg_block(cfg, next)->rank)
      continue;
    cfg_block(cfg, next)->rank = 1;
    vec_push(&stack, (Visit){next, cfg_block(cfg, next)->successors.count});
  }
  while (postorder.count) {
    vec_push(&cfg->order, vec_pop(&postorder));
    cfg_block(cfg, vec_last(&cfg->order))->rank = cfg->order.count;
  }
  vec_free(&stack);
  vec_free(&postorder);
}

static Value common_dominator(const Cfg *cfg, Value a, Value b) {
  while (a != b) {
    if (cfg_block(cfg, a)->rank > cfg_block(cfg, b)->rank)
      a = cfg_block(cfg, a)->dominator;
    else
      b = cfg_block(cfg, b)->dominator;
  }
  return a;
}

// Cooper, Harvey and Kennedy's iteration. Taking late predecessors first keeps a wide join linear.
static void find_dominators(Cfg *cfg) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = 1; i < cfg->order.count; i++) {
      BlockInfo *info = cfg_block(cfg, cfg->order.items[i]);
      Value found = 0;
      for (uint32_t p = info->predecessors.count; p--;) {
        Value from = info->predecessors.items[p];
        if (cfg_block(cfg, from)->dominator || cfg_block(cfg, from)->rank == 1)
          found = found ? common_dominator(cfg, found, from) : from;
      }
      changed |= found != info->dominator;
      info->dominator = found;
    }
  }
}

static void number_dominator_tree(Cfg *cfg) {
  for (uint32_t i = cfg->order.count; i--;) {
    BlockInfo *info = cfg_block(cfg, cfg->order.items[i]);
    info->tree_size++;
    if (info->dominator)
      cfg_block(cfg, info->dominator)->tree_size += info->tree_size;
  }
  uint32_t *given_out = NEW(uint32_t, cfg->block_count);
  for (uint32_t i = 1; i < cfg->order.count; i++) {
    BlockInfo *info = cfg_block(cfg, cfg->order.items[i]);
    uint32_t parent = ir_index(cfg->function, info->dominator);
    info->tree_enter = cfg->blocks[parent].tree_enter + 1 + given_out[parent];
    given_out[parent] += info->tree_size;
  }
  free(given_out);
}

void cfg_build(Cfg *cfg, const Function *f) {
  *cfg = (Cfg){.function = f, .blocks = NEW(BlockInfo, f->blocks.count), .block_count = f->blocks.count};
  collect_edges(cfg);
  order_blocks(cfg);
  find_dominators(cfg);
  number_dominator_tree(cfg);
  VEC_EACH (block, &cfg->order)
    VEC_EACH (next, &cfg_block(cfg, *block)->successors)
      if (cfg_retreats(cfg, *block, *next))
        cfg->has_cycle = cfg_block(cfg, *next)->heads_cycle = true;
}

void cfg_free(Cfg *cfg) {
  for (uint32_t i = 0; i < cfg->block_count; i++) {
    vec_free(&cfg->blocks[i].successors);
    vec_free(&cfg->blocks[i].predecessors);
  }
  free(cfg->blocks);
  vec_free(&cfg->order);
  *cfg = (Cfg){0};
}

bool cfg_block_dominates(const Cfg *cfg, Value above, Value below) {
  const BlockInfo *a = cfg_block(cfg, above), *b = cfg_block(cfg, below);
  return !b->rank || (a->rank && b->tree_enter - a->tree_enter < a->tree_size);
}

bool cfg_dominates(const Cfg *cfg, Value value, Value instruction) {
  const Function *f = cfg->function;
  if (!ir_is_placed(f, value))
    return ir_is_constant(f, value) || ir_node(f, value)->state == NODE_FIXED;
  Value block = ir_block(f, instruction);
  if (ir_block(f, value) != block)
    return cfg_block_dominates(cfg, ir_block(f, value), block);
  return !cfg_reachable(cfg, block) || ir_comes_before(f, value, instruction);
}

bool cfg_dominates_use(const Cfg *cfg, Value value, UseId use) {
  const Function *f = cfg->function;
  if (ir_op(f, ir_user(f, use)) != OP_PHI || !ir_is_placed(f, value))
    return cfg_dominates(cfg, value, ir_user(f, use));
  return cfg_block_dominates(cfg, ir_block(f, value), ir_use(f, use + 1)->value);
}
