// The shared-fold test: folding an instruction with several uses must not keep more registers alive.
#include "engine/promote/address.h"

enum { MAX_USES_FOLLOWED = 100 };

// Walks the use list and the block together, so the shorter one sets the cost.
static bool is_used_in_block(const Function *f, Value v, Value block) {
  Value instruction = ir_next(f, block);
  for (UseId use = ir_node(f, v)->first_use; use && instruction != block;
       use = ir_use(f, use)->next, instruction = ir_next(f, instruction)) {
    if (ir_block(f, ir_user(f, use)) == block)
      return true;
    for (uint32_t i = 0; i < ir_operand_count(f, instruction); i++)
      if (ir_operand(f, instruction, i) == v)
        return true;
  }
  return false;
}

static bool is_live_anyway(const Matcher *m, Value v, const Mode *before) {
  const Function *f = m->engine->f;
  v = current_value(f, v);
  return !v || v == current_value(f, before->base) || v == current_value(f, before->index) || ir_is_constant(f, v) ||
         ir_is_static_alloca(f, v) || is_used_in_block(f, v, ir_block(f, m->access));
}

static bool might_fold(const Function *f, Value v) {
  switch (ir_op(f, v)) {
  case OP_INTTOPTR: return type_is_default_pointer(ir_type(f, v));
  case OP_PTRTOINT:
  case OP_ADD:
  case OP_GEP: return true;
  case OP_BITCAST: return ir_type(f, v).kind == TYPE_PTR;
  case OP_MUL:
  case OP_SHL: return ir_is_int_constant(f, ir_operand(f, v, 1));
  default: return false;
  }
}

// Fails if the value is put to any use but forming addresses.
static bool find_accesses(const Engine *e, Value v, IdList *accesses) {
  const Function *f = e->f;
  IdList seen = {0};
  vec_push(&seen, v);
  unsigned followed = 0;
  bool only_addresses = true;
  for (uint32_t i = 0; i < seen.count && only_addresses; i++) {
    for (UseId use = ir_node(f, seen.items[i])->first_use; use && only_addresses; use = ir_use(f, use)->next) {
      Value user = ir_user(f, use);
      bool is_address = use == ir_address_slot(f, user);
      only_addresses = ++followed <= MAX_USES_FOLLOWED && (is_address || might_fold(f, user)) &&
                       cfg_reachable(&e->cfg, ir_block(f, user));
      id_list_add_once(is_address ? accesses : &seen, user);
    }
  }
  vec_free(&seen);
  return only_addresses;
}

static bool trial_folds(Engine *e, Value access, Value v) {
  IdList folded = {0};
  Matcher trial = matcher_for(e, access, &folded);
  trial.is_trial = true;
  RestorationPoint point = txn_point(&e->txn);
  bool folds =
      match_address(&trial, ir_use(e->f, ir_address_slot(e->f, access))->value) && id_list_contains(&folded, v);
  txn_rollback(&e->txn, point, COVER_A5);
  vec_free(&folded);
  return folds;
}

bool shared_fold_pays(Matcher *m, Value folded, const Mode *before) {
  if (m->is_trial || (is_live_anyway(m, m->mode.base, before) && is_live_anyway(m, m->mode.index, before)))
    return true;
  IdList accesses = {0};
  bool pays = !m->engine->txn.stopped && find_accesses(m->engine, folded, &accesses);
  VEC_EACH (access, &accesses)
    pays = pays && trial_folds(m->engine, *access, folded);
  vec_free(&accesses);
  return pays;
}
