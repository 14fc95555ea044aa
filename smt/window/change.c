// The obligations of a change.
#include "smt/window/change.h"

enum { MAX_VISITS_PER_WRITE = 8, MIN_VISITS = 2000 };

static const Function *before_of(const Change *change) { return change->context->functions[SOURCE]; }
static const Function *after_of(const Change *change) { return change->context->functions[TARGET]; }

bool change_touches(const PairContext *context, Value v) {
  const Function *before = context->functions[SOURCE], *after = context->functions[TARGET];
  if (!ir_is_placed(before, v) || !ir_is_placed(after, v))
    return ir_is_placed(before, v) != ir_is_placed(after, v);
  if (!operation_equal(ir_operation(before, v), ir_operation(after, v)) ||
      ir_operand_count(before, v) != ir_operand_count(after, v))
    return true;
  for (uint32_t i = 0; i < ir_operand_count(after, v); i++) {
    const Use *old = ir_use(before, ir_slot(before, v, i)), *now = ir_use(after, ir_slot(after, v, i));
    if (old->value != now->value || old->attributes != now->attributes)
      return true;
  }
  return false;
}

static void enqueue(Change *change, Value v) {
  if (ir_is_placed(after_of(change), v) && map_add(&change->queued, v))
    vec_push(&change->worklist, v);
}

static void enqueue_users(Change *change, Value v) {
  IR_EACH_USE (use, after_of(change), v)
    enqueue(change, ir_user(after_of(change), use));
}

static bool is_free(const Function *f, Value v) { return ir_is_pure(f, v) || ir_op(f, v) == OP_ANYEXT; }

// Only what is pure may appear or move, and only what has no effect may go. A phi or a choice stays in its block.
static bool keeps_skeleton(const Change *change, Value v, bool was_unlinked) {
  const Function *before = before_of(change), *after = after_of(change);
  if (!ir_is_placed(after, v))
    return !ir_is_placed(before, v) || ir_is_removable(before, v);
  if (!ir_is_placed(before, v))
    return is_free(after, v) || ir_op(after, v) == OP_PHI;
  if (ir_is_pure(before, v) && ir_is_pure(after, v))
    return true;
  return !was_unlinked && ir_block(before, v) == ir_block(after, v) &&
         (is_free(before, v) ? is_free(after, v) : ir_op(before, v) == ir_op(after, v));
}

// The journal has every write, so an instruction that is not listed has the same operation and operands as before.
static bool fill_worklist(Change *change) {
  const Function *before = before_of(change), *after = after_of(change);
  change->worklist.count = 0;
  map_clear(&change->queued);
  map_clear(&change->unstable);
  VEC_EACH (write, &after->journal.nodes) {
    Value v = write->id;
    bool was_fixed = v < before->nodes.count && (ir_node(before, v)->state == NODE_FIXED || ir_is_constant(before, v));
    if (was_fixed ? !operation_equal(ir_operation(before, v), ir_operation(after, v))
                  : !keeps_skeleton(change, v, write->old.state != NODE_PLACED))
      return false;
    if (change_touches(change->context, v))
      enqueue(change, v);
  }
  VEC_EACH (write, &after->journal.uses) {
    Value user = ir_user(after, write->id);
    if (user < before->nodes.count && ir_is_constant(before, user) &&
        ir_use(after, write->id)->value != ir_use(before, write->id)->value)
      return false;
    if (!change_touches(change->context, user))
      continue;
    if (!keeps_skeleton(change, user, false))
      return false;
    enqueue(change, user);
  }
  return true;
}

typedef enum { OF_VALUES, OF_RESULT, OF_SAFETY } Subject;

// Widens the window until the goal is proved or there is nothing more to see.
static bool prove(Change *change, Subject subject, GoalKind kind, Value old, Value now, Effort effort) {
  static const struct {
    unsigned depth;
    bool through_phis;
  } windows[] = {{3, false}, {8, false}, {8, true}, {40, true}};
  ProofMark start = ladder_mark(change->refiner->ladder);
  for (unsigned solves = 0; solves < 1U + (effort != EFFORT_REWRITE); solves++) {
    uint32_t seen = UINT32_MAX;
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
      change_choose_expanded(change, (Value[]){old, now}, 2, windows[i].depth, windows[i].through_phis);
      if (change->expanded.count == seen)
        continue;
      seen = change->expanded.count;
      refiner_reset(change->refiner, change->context);
      ladder_abandon(change->refiner->ladder, start);
      Role role = subject == OF_SAFETY ? ROLE_SAFE : ROLE_VALUE;
      Expr source =
          subject == OF_VALUES ? change_value(change, SOURCE, old) : change_operation(change, SOURCE, old, role);
      Expr target =
          subject == OF_VALUES ? change_value(change, TARGET, now) : change_operation(change, TARGET, now, role);
      if (source && target &&
          refiner_prove(change->refiner, (Goal){kind, source, target, NULL, 0}, solves ? effort : EFFORT_REWRITE))
        return true;
    }
  }
  ladder_abandon(change->refiner->ladder, start);
  return false;
}

static bool same_effect(const Change *change, Value v) {
  Operation old = *ir_operation(before_of(change), v), now = *ir_operation(after_of(change), v);
  if (old.op == OP_LOAD && type_equal(load_memory_type(&old), load_memory_type(&now))) {
    old.type = now.type;
    old.variant = now.variant;
    old.immediate = now.immediate;
  }
  return operation_equal(&old, &now) && ir_operand_count(before_of(change), v) == ir_operand_count(after_of(change), v);
}

// An effect that stays in its place is refined if its operands are.
static bool operands_refine(Change *change, Value v) {
  const Function *before = before_of(change), *after = after_of(change);
  for (uint32_t i = 0; i < ir_operand_count(after, v); i++) {
    const Use old = *ir_use(before, ir_slot(before, v, i)), now = *ir_use(after, ir_slot(after, v, i));
    if (old.attributes != now.attributes)
      return false;
    if (old.value == now.value && change_is_stable(change, now.value))
      continue;
    bool is_address = ir_slot(after, v, i) == ir_address_slot(after, v);
    if (ir_op(after, now.value) == OP_BLOCK || (ir_operation(after, v)->effects & EFFECT_EXACT) ||
        !prove(change, OF_VALUES, is_address ? GOAL_ADDRESS : GOAL_REFINES, old.value, now.value, change->effort))
      return false;
  }
  return true;
}

static void destabilize(Change *change, Value v) {
  if (!map_add(&change->unstable, v))
    return;
  change->unsettled = true;
  enqueue_users(change, v);
}

// A division must be defined wherever the old one was. Whatever else is pure cannot be undefined, so only its value
// counts.
static bool examine(Change *change, Value v) {
  const Function *before = before_of(change), *after = after_of(change);
  if (!ir_is_placed(before, v))
    return true; // its users have changed
  if (!type_equal(ir_type(before, v), ir_type(after, v)))
    enqueue_users(change, v);
  if (opcode_is_division(ir_op(after, v))) {
    if (!prove(change, OF_SAFETY, GOAL_IMPLIES, v, v, change->effort))
      return false;
  } else if (!is_free(after, v)) {
    if (!same_effect(change, v) || !operands_refine(change, v))
      return false;
    if (ir_operation(before, v)->variant != ir_operation(after, v)->variant)
      destabilize(change, v);
    return true;
  }
  // A value that does not refine may still be put right by its users, as a mask does for a shift.
  if (change_is_stable(change, v) && ir_use_count(after, v) &&
      !prove(change, OF_RESULT, GOAL_REFINES, v, v, MIN(change->effort, EFFORT_BRIEF)))
    destabilize(change, v);
  return true;
}

bool change_prove(Change *change, Effort effort) {
  if (!fill_worklist(change))
    return false;
  change->effort = effort;
  uint32_t limit = MIN_VISITS + MAX_VISITS_PER_WRITE * change->worklist.count;
  // A proof may have leaned on a value that later turned out to be unstable, so the last round must find none.
  for (uint32_t examined = 0; examined < limit;) {
    change->unsettled = false;
    for (uint32_t i = 0; i < change->worklist.count; i++, examined++)
      if (examined >= limit || !examine(change, change->worklist.items[i]))
        return false;
    if (!change->unsettled)
      return true;
  }
  return false;
}

void change_free(Change *change) {
  vec_free(&change->worklist);
  vec_free(&change->frames);
  map_free(&change->queued);
  map_free(&change->unstable);
  map_free(&change->expanded);
  map_free(&change->built);
}
