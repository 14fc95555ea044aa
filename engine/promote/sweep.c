// The order of the drivers.
#include "engine/promote/engine.h"

// Instructions that a driver adds wait for the next visit.
static void visit_instructions(Engine *e, void (*visit)(Engine *, Value)) {
  IdList instructions = {0};
  VEC_EACH (block, &e->f->blocks) {
    if (!cfg_reachable(&e->cfg, *block))
      continue;
    map_clear(&e->sunk);
    instructions.count = 0;
    IR_EACH_INSTRUCTION (v, e->f, *block)
      vec_push(&instructions, v);
    VEC_EACH (v, &instructions)
      if (!e->txn.stopped && ir_is_placed(e->f, *v))
        visit(e, *v);
  }
  vec_free(&instructions);
}

// The targets' addressing modes are those of address space 0.
static bool has_default_address(const Function *f, Value v) {
  UseId address = ir_address_slot(f, v);
  return address && type_is_default_pointer(ir_type(f, ir_use(f, address)->value)) &&
         (ir_op(f, v) == OP_OPAQUE || ir_accessed_type(f, v).kind != TYPE_AGGREGATE);
}

static void dispatch(Engine *e, Value v) {
  if (is_scalar_ext(e->f, v) && (e->passes & (PASS_EXTLOAD | PASS_ADDRESS_TYPE)))
    drive_ext(e, v);
  else if (has_default_address(e->f, v) && (e->passes & PASS_ADDRESS))
    drive_access(e, v);
  else if (ir_op(e->f, v) == OP_EXTRACTELEMENT && (e->passes & PASS_VECTOR))
    drive_extract(e, v);
}

static bool sweep_until_settled(Engine *e) {
  // Every change moves something up its operands or down to its user, so a sound engine settles long before this.
  for (uint32_t allowed = 100 + e->f->nodes.count; allowed; allowed--) {
    e->changed = false;
    visit_instructions(e, dispatch);
    merge_sexts(e);
    txn_free_removed(&e->txn);
    if (!e->changed || e->txn.stopped)
      return true;
  }
  return false;
}

PromoteEnd promote_function(Function *f, const PromoteOptions *options, Observer observer, CoverageCounts *counts) {
  Engine e = {.f = f,
              .target = *options->target,
              .passes = options->passes,
              .stress = options->stress,
              .plant = options->plant};
  e.txn = (Txn){.function = f, .observer = observer, .plant = options->plant, .rule = COVER_NONE, .counts = counts};
  if (PLANTED(&e, TARGET_PROMOTED_BITS) && e.target.dag.keeps_memory_operands)
    e.target.dag.promoted_bits = 16;
  if (PLANTED(&e, TARGET_POINTER_BITS) && options->target == target_named("aarch64"))
    e.target.pointer_bits = 32;
  cfg_build(&e.cfg, f);
  bool settled = sweep_until_settled(&e);
  if (settled && (e.passes & PASS_DAG) && e.target.dag.promoted_bits) {
    visit_instructions(&e, dag_select);
    visit_instructions(&e, dag_promote);
    if (options->lower)
      visit_instructions(&e, dag_lower);
    txn_free_removed(&e.txn);
  }
  cfg_free(&e.cfg);
  txn_free(&e.txn);
  map_free(&e.sunk);
  map_free(&e.heads);
  vec_free(&e.filed);
  if (e.txn.stopped)
    return PROMOTE_STOPPED;
  return settled ? PROMOTE_FINISHED : PROMOTE_ENDLESS;
}
