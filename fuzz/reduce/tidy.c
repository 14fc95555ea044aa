// Clearing up after an edit.
#include "fuzz/reduce/edit.h"

#include "engine/ir/cfg.h"

// Only what this leaves dead goes. What was dead before may be what provokes the fault.
static void erase_if_dead(Function *f, IdList *pending) {
  while (pending->count) {
    Value v = vec_pop(pending);
    if (!ir_is_placed(f, v) || ir_use_count(f, v) || !ir_is_removable(f, v))
      continue;
    for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
      vec_push(pending, ir_operand(f, v, i));
    ir_erase(f, v);
  }
  vec_free(pending);
}

void erase_with_dead_operands(Function *f, Value v) {
  IdList operands = {0};
  for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
    vec_push(&operands, ir_operand(f, v, i));
  ir_erase(f, v);
  erase_if_dead(f, &operands);
}

void replace_value(Function *f, Value v, Value replacement) {
  ir_replace_uses(f, v, replacement);
  if (ir_is_placed(f, v))
    erase_with_dead_operands(f, v);
}

static void remove_edge(Function *f, Value from, Value to, IdList *orphans) {
  for (Value phi = ir_next(f, to); ir_op(f, phi) == OP_PHI; phi = ir_next(f, phi)) {
    uint32_t slot = 0;
    while (slot < ir_operand_count(f, phi) && ir_operand(f, phi, slot + 1) != from)
      slot += 2;
    if (slot == ir_operand_count(f, phi))
      continue;
    vec_push(orphans, ir_operand(f, phi, slot));
    ir_remove_operands(f, phi, slot, 2);
  }
}

void set_terminator(Function *f, Value block, Opcode op, Value operand) {
  Value old = ir_terminator(f, block);
  IdList orphans = {0};
  bool edge_is_kept = false;
  for (uint32_t i = 0; i < ir_operand_count(f, old); i++) {
    Value used = ir_operand(f, old, i);
    if (ir_op(f, used) != OP_BLOCK)
      vec_push(&orphans, used);
    else if (op == OP_JUMP && used == operand && !edge_is_kept)
      edge_is_kept = true;
    else
      remove_edge(f, block, used, &orphans);
  }
  if (ir_use_count(f, old))
    ir_replace_uses(f, old, ir_add_argument(f, ir_type(f, old), 0));
  ir_erase(f, old);
  ir_append(f, block, operation_of(op, (Type){0}), &operand, operand != 0);
  erase_if_dead(f, &orphans);
}

static void renumber(Function *f, const IdList *values) {
  for (uint32_t i = 0; i < values->count; i++)
    ir_edit(f, values->items[i])->operation.immediate = i;
}

void remove_block(Function *f, Value block) {
  vec_remove(&f->blocks, ir_index(f, block));
  ir_edit(f, block)->state = NODE_ERASED;
  renumber(f, &f->blocks);
}

static void fold_lone_phis(Function *f) {
  VEC_EACH (block, &f->blocks)
    for (Value phi;
         ir_op(f, phi = ir_next(f, *block)) == OP_PHI && ir_operand_count(f, phi) == 2 && ir_operand(f, phi, 0) != phi;)
      replace_value(f, phi, ir_operand(f, phi, 0));
}

void remove_unreachable_blocks(Function *f) {
  Cfg cfg;
  IdList doomed = {0}, orphans = {0};
  cfg_build(&cfg, f);
  uint32_t kept = 0;
  VEC_EACH (block, &f->blocks) {
    if (cfg_reachable(&cfg, *block))
      continue;
    VEC_EACH (next, &cfg_block(&cfg, *block)->successors)
      remove_edge(f, *block, *next, &orphans);
    IR_EACH_INSTRUCTION (v, f, *block)
      vec_push(&doomed, v);
  }
  VEC_EACH (v, &doomed) {
    for (uint32_t i = 0; i < ir_operand_count(f, *v); i++)
      vec_push(&orphans, ir_operand(f, *v, i));
    ir_remove_operands(f, *v, 0, ir_operand_count(f, *v));
  }
  VEC_EACH (v, &doomed) {
    if (ir_use_count(f, *v))
      ir_replace_uses(f, *v, ir_add_argument(f, ir_type(f, *v), 0));
    ir_erase(f, *v);
  }
  VEC_EACH (block, &f->blocks) {
    if (cfg_reachable(&cfg, *block))
      f->blocks.items[kept++] = *block;
    else
      ir_edit(f, *block)->state = NODE_ERASED;
  }
  f->blocks.count = kept;
  renumber(f, &f->blocks);
  cfg_free(&cfg);
  vec_free(&doomed);
  erase_if_dead(f, &orphans);
  fold_lone_phis(f);
}

void remove_unused_arguments(Function *f, Function *other) {
  for (uint32_t i = f->arguments.count; i--;) {
    if (ir_use_count(f, f->arguments.items[i]) || (other && ir_use_count(other, other->arguments.items[i])))
      continue;
    for (Function *side = f; side; side = side == other ? NULL : other) {
      ir_edit(side, side->arguments.items[i])->state = NODE_ERASED;
      vec_remove(&side->arguments, i);
    }
  }
  renumber(f, &f->arguments);
  if (other)
    renumber(other, &other->arguments);
}

static void rename_value(Function *f, Value v, const char *prefix, uint32_t number) {
  char *name = format_string("%s%u", prefix, number);
  Text text = pool_string(ir_pool(f), name);
  Node *node = ir_edit(f, v);
  node->spelling.name = text;
  node->name_is_hint = false;
  free(name);
}

static bool has_block_addresses(const Function *f) {
  for (Value v = 1; v < f->nodes.count; v++)
    if (ir_op(f, v) == OP_GLOBAL && ir_use_count(f, v) && ir_global(f, v)->is_label)
      return true;
  return false;
}

static void order_arguments(Function *f, Function *other) {
  IdList order = {0};
  VEC_EACH (block, &f->blocks)
    IR_EACH_INSTRUCTION (v, f, *block)
      for (uint32_t i = 0; i < ir_operand_count(f, v); i++)
        if (ir_op(f, ir_operand(f, v, i)) == OP_ARGUMENT)
          id_list_add_once(&order, ir_index(f, ir_operand(f, v, i)));
  for (uint32_t i = 0; i < f->arguments.count; i++)
    id_list_add_once(&order, i);
  for (Function *side = f; side; side = side == other ? NULL : other) {
    IdList old = side->arguments;
    side->arguments = (IdList){0};
    VEC_EACH (index, &order) {
      rename_value(side, old.items[*index], "a", side->arguments.count);
      vec_push(&side->arguments, old.items[*index]);
    }
    renumber(side, &side->arguments);
    vec_free(&old);
  }
  vec_free(&order);
}

void give_canonical_names(Function *f, Function *other) {
  Map numbers = {0}; // by side and value
  uint32_t counts[2] = {0};
  bool renames_blocks = !has_block_addresses(f) && !(other && has_block_addresses(other));
  for (Function *side = f; side; side = side == other ? NULL : other) {
    VEC_EACH (block, &side->blocks) {
      for (Value v = *block, next = 0; next != *block; v = next) {
        next = ir_next(side, v);
        if (ir_type(side, v).kind == TYPE_VOID || map_get(&numbers, key_pair(side != f, v)))
          continue;
        map_put(&numbers, key_pair(side != f, v), ++counts[v == *block]);
        Value partner = other && side == f ? partner_in(other, f, v) : 0;
        if (partner && !map_get(&numbers, key_pair(1, partner)))
          map_put(&numbers, key_pair(1, partner), counts[v == *block]);
      }
    }
  }
  for (Function *side = f; side; side = side == other ? NULL : other) {
    for (Value v = 1; v < side->nodes.count; v++) {
      uint32_t number = map_get(&numbers, key_pair(side != f, v));
      if (number && (renames_blocks || ir_op(side, v) != OP_BLOCK))
        rename_value(side, v, ir_op(side, v) == OP_BLOCK ? "b" : "v", number - 1);
    }
  }
  order_arguments(f, other);
  map_free(&numbers);
}
