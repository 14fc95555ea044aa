// Ext+load formation: an ext climbs towards a load, so that the two can become one extending load.
#include "engine/promote/engine.h"

enum { MAX_CLIMB_STEPS = 256 }; // keeps the work for each ext, and the stack, bounded

static bool reads_load(const Function *f, Value ext) {
  return ir_is_placed(f, ext) && ir_op(f, ir_operand(f, ext, 0)) == OP_LOAD;
}

// Whether one extending load can serve all the users.
static bool only_feeds_like_exts(const Engine *e, Value load) {
  const Function *f = e->f;
  Value first = ir_user(f, ir_node(f, load)->first_use);
  IR_EACH_USE (use, f, load) {
    Value user = ir_user(f, use);
    if (!opcode_is_ext(ir_op(f, user)) || ir_op(f, user) != ir_op(f, first))
      return false;
    unsigned narrow = MIN(ir_bits(f, user), ir_bits(f, first)), wide = MAX(ir_bits(f, user), ir_bits(f, first));
    if (narrow != wide && !(ir_op(f, user) == OP_ZEXT && target_zext_free(&e->target, narrow, wide)))
      return false;
  }
  return true;
}

static void drop_shared_loads(Engine *e, IdList *resting, uint32_t first) {
  uint32_t kept = first;
  for (uint32_t i = first; i < resting->count; i++) {
    Value ext = resting->items[i];
    if (reads_load(e->f, ext) && !only_feeds_like_exts(e, ir_operand(e->f, ext, 0)))
      txn_reach(&e->txn, COVER_L2);
    else
      resting->items[kept++] = ext;
  }
  resting->count = kept;
}

static bool climb(Engine *e, Value ext, unsigned carried, unsigned *steps_left, IdList *resting);

// Applies one rule and climbs on. If that does not pay, rolls back and returns false.
static bool try_step(Engine *e, Value ext, CoveragePoint rule, unsigned carried, unsigned *steps_left,
                     IdList *resting) {
  RestorationPoint point = txn_point(&e->txn);
  unsigned own = !target_ext_free(&e->target, e->f, ext);
  Step step = ext_apply_rule(e, ext, rule);
  unsigned total = carried + step.cost > own ? carried + step.cost - own : 0;
  if (!e->stress &&
      (total > 1 || !target_operation_legal(&e->target, e->f, step.result) || (!own && step.ext_count > 1))) {
    txn_rollback(&e->txn, point, COVER_L1);
    return false;
  }
  uint32_t first = resting->count;
  for (unsigned i = 0; i < step.ext_count; i++)
    climb(e, step.exts[i], total, steps_left, resting);
  if (!e->stress && step.cost > own)
    drop_shared_loads(e, resting, first);
  if (resting->count > first)
    return true;
  txn_rollback(&e->txn, point, COVER_L3);
  return false;
}

static bool climb(Engine *e, Value ext, unsigned carried, unsigned *steps_left, IdList *resting) {
  if (!reads_load(e->f, ext)) {
    if (!e->target.promotes_for_loads)
      return false;
    CoveragePoint rule = *steps_left ? ext_rule_for(e, ext) : COVER_NONE;
    *steps_left -= rule != COVER_NONE;
    if (rule != COVER_NONE && try_step(e, ext, rule, carried, steps_left, resting))
      return true;
  }
  vec_push(resting, ext);
  return false;
}

bool climb_from(Engine *e, Value ext, IdList *resting) {
  unsigned steps_left = MAX_CLIMB_STEPS;
  return climb(e, ext, 0, &steps_left, resting);
}

static bool forms_extending_load(const Engine *e, Value ext, bool promoted) {
  const Function *f = e->f;
  const Target *target = &e->target;
  Value load = ir_operand(f, ext, 0);
  unsigned narrow = ir_bits(f, load), wide = ir_bits(f, ext);
  return (promoted || ir_block(f, load) != ir_block(f, ext)) &&
         target_has_extending_load(target, ir_op(f, ext), narrow, wide) &&
         (ir_use_count(f, load) == 1 || target_truncate_free(target, wide, narrow) ||
          (!width_in(target->legal_widths, narrow) && width_in(target->legal_widths, wide)));
}

static bool try_extending_load(Engine *e, const IdList *resting, bool promoted) {
  VEC_EACH (ext, resting) {
    if (!reads_load(e->f, *ext))
      continue;
    if (!forms_extending_load(e, *ext, promoted))
      return false;
    Value load = ir_operand(e->f, *ext, 0);
    txn_begin_rule(&e->txn, COVER_MOVE);
    txn_move_after(&e->txn, *ext, PLANTED(e, EXTLOAD_BEFORE_LOAD) ? ir_previous(e->f, load) : load);
    engine_commit(e, COVER_L4);
    return true;
  }
  return false;
}

// The most indices among the getelementptrs that use a sext to i64, or 0.
static uint32_t address_index_count(const Function *f, Value ext) {
  uint32_t most = 0;
  if (ir_op(f, ext) != OP_SEXT || ir_bits(f, ext) != 64)
    return 0;
  IR_EACH_USE (use, f, ext)
    if (ir_op(f, ir_user(f, use)) == OP_GEP)
      most = MAX(most, ir_operand_count(f, ir_user(f, use)) - 1);
  return most;
}

void drive_ext(Engine *e, Value ext) {
  if (ir_bits(e->f, ext) > e->target.pointer_bits && bits_power_of_two(ir_bits(e->f, ext)))
    return; // split over registers
  uint32_t indices =
      e->target.promotes_addresses && (e->passes & PASS_ADDRESS_TYPE) ? address_index_count(e->f, ext) : 0;
  if (!indices && !(e->passes & PASS_EXTLOAD))
    return;
  RestorationPoint start = txn_point(&e->txn);
  IdList resting = {0};
  bool promoted = climb_from(e, ext, &resting);
  if (!e->txn.stopped && !((e->passes & PASS_EXTLOAD) && try_extending_load(e, &resting, promoted)) &&
      !(indices && drive_address_type(e, ext, indices > 1, &resting)))
    txn_rollback(&e->txn, start, COVER_L5);
  vec_free(&resting);
}
