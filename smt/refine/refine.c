#include "smt/refine/refine.h"

enum { MAX_FAILED_USERS = 40, MAX_FACTS = 32, MAX_FACT_DISTANCE = 3, MAX_SHARED_STEPS = 4, PROVED = 1, FAILED = 2 };

void refiner_reset(Refiner *r, const PairContext *context) {
  exprs_reset(&r->exprs, context);
  map_clear(&r->attempts);
  map_clear(&r->failures);
  map_clear(&r->proofs);
  r->premises.count = 0;
}

void refiner_free(Refiner *r) {
  exprs_free(&r->exprs);
  encoder_free(&r->encoder);
  cone_free(&r->cone);
  map_free(&r->attempts);
  map_free(&r->failures);
  map_free(&r->proofs);
  vec_free(&r->premises);
}

// Every operation but a freeze maps refined operands to a refined result, and dropping a poison flag refines it too.
static bool is_congruent(const Exprs *x, Expr source, Expr target) {
  const ExprNode *a = expr_node(x, source), *b = expr_node(x, target);
  if (a->role != b->role || a->role == ROLE_LEAF || a->count != b->count || a->operation.op == OP_FREEZE ||
      (a->operation.op == OP_INTTOPTR && x->integers_have_provenance))
    return false;
  Operation weakened = a->operation;
  weakened.flags &= b->operation.flags;
  if (attributes_imply(x->context->pool, a->operation.attributes, b->operation.attributes))
    weakened.attributes = b->operation.attributes;
  for (uint32_t i = 0; i < a->count; i++)
    if (!type_equal(expr_type(x, expr_operand(x, source, i)), expr_type(x, expr_operand(x, target, i))))
      return false;
  return operation_equal(&weakened, &b->operation);
}

// What lies outside a cone becomes an unknown that both sides share. A goal that holds for every value of it holds for
// the real one, so a small cone can only lose a proof.
static bool prove_in_cones(Refiner *r, const Goal *goal, Effort effort) {
  static const unsigned slacks[] = {0, 1, 3, MAX_SLACK};
  for (size_t i = 0; i < COUNT_OF(slacks); i++) {
    int64_t unwasted = r->ladder->wasted_work_left;
    if (cone_prove(r, goal, slacks[i], effort))
      return true;
    // A larger cone is seldom easier.
    if (!r->cone.can_grow || (effort == EFFORT_BRIEF && r->ladder->wasted_work_left != unwasted))
      break;
  }
  return false;
}

// That an operation with fewer flags refines itself is a law like any other, so Z3 confirms it, on arbitrary operands.
static void confirm_weakening(Refiner *r, Expr source, Expr target) {
  Exprs *x = &r->exprs;
  const ExprNode from = *expr_node(x, source), to = *expr_node(x, target);
  if (!r->ladder->terms.log || from.operation.flags == to.operation.flags || expr_is_opaque(x, source))
    return;
  Expr *operands = NEW(Expr, from.count);
  for (uint32_t i = 0; i < from.count; i++) {
    Expr own = expr_operand(x, source, i);
    operands[i] = expr_node(x, own)->operation.op == OP_CONSTANT ? own : expr_leaf(x, expr_type(x, own), false, 0);
  }
  Goal weakening = {GOAL_REFINES, expr_make(x, from.role, from.operation, operands, from.count),
                    expr_make(x, to.role, to.operation, operands, to.count), NULL, 0};
  Rung highest = r->ladder->highest;
  r->ladder->unconfirmed |= !cone_prove(r, &weakening, 0, EFFORT_BRIEF);
  r->ladder->highest = highest;
  free(operands);
}

static uint64_t goal_key(const Goal *goal) { return key_pair(goal->source, goal->target) | (uint64_t)goal->kind << 62; }

// Refinement is reflexive, and anything refines poison. Returns whether the answer is known.
static bool is_settled(const Refiner *r, const Goal *goal, Effort effort, bool *proved) {
  bool is_trivial = goal->source == goal->target || expr_node(&r->exprs, goal->source)->operation.op == OP_POISON;
  uint32_t attempt = is_trivial ? PROVED : map_get(&r->attempts, goal_key(goal));
  *proved = attempt == PROVED;
  return *proved || attempt >= FAILED + effort;
}

// No fact is used, so the result holds on every path and is kept. A chain of operations may be as long as the function,
// so the goals wait on a stack of their own.
static bool prove_alone(Refiner *r, Goal goal, Effort effort) {
  typedef struct {
    Goal goal;
    uint32_t next_operand;
  } Pending;
  const Exprs *x = &r->exprs;
  bool proved;
  if (is_settled(r, &goal, effort, &proved))
    return proved;
  VEC(Pending) stack = {0};
  uint32_t failed_users = 0;
  vec_push(&stack, (Pending){goal, 0});
  while (stack.count) {
    Pending top = vec_last(&stack);
    if (!top.next_operand)
      proved = is_congruent(x, top.goal.source, top.goal.target);
    if (proved && top.next_operand < expr_node(x, top.goal.source)->count) {
      Goal part = {GOAL_REFINES, expr_operand(x, top.goal.source, top.next_operand),
                   expr_operand(x, top.goal.target, top.next_operand), NULL, 0};
      vec_last(&stack).next_operand++;
      if (!is_settled(r, &part, MIN(effort, EFFORT_BRIEF), &proved))
        vec_push(&stack, (Pending){part, 0});
      continue;
    }
    Effort own = --stack.count ? MIN(effort, EFFORT_BRIEF) : effort;
    if (proved)
      confirm_weakening(r, top.goal.source, top.goal.target);
    // A difference that so many users have not made up for is seldom made up for by the next.
    failed_users = proved || !top.next_operand ? 0 : failed_users + 1;
    proved = proved || ((failed_users < MAX_FAILED_USERS || !stack.count) && prove_in_cones(r, &top.goal, own));
    map_put(&r->attempts, goal_key(&top.goal), proved ? PROVED : FAILED + own);
  }
  vec_free(&stack);
  return proved;
}

// The latest facts that share an unknown with the goal, then those that share one with these, and so on. A goal with no
// unknown asks whether the last fact contradicts the others. Leaving facts out only weakens the assumption.
static uint32_t choose_facts(const Exprs *x, const Goal *goal, Effort effort, Expr chosen[MAX_FACTS]) {
  uint64_t reached = expr_node(x, goal->source)->leaves | expr_node(x, goal->target)->leaves, seen = 0;
  uint32_t count = 0;
  bool wants_bounds =
      effort == EFFORT_FULL || expr_node(x, goal->source)->has_bounds || expr_node(x, goal->target)->has_bounds;
  if (!reached) {
    chosen[count++] = goal->facts[goal->fact_count - 1];
    wants_bounds |= expr_node(x, chosen[0])->has_bounds;
    reached = expr_node(x, chosen[0])->leaves;
  }
  for (unsigned distance = 0; distance < MAX_FACT_DISTANCE && reached != seen; distance++) {
    uint64_t wanted = reached;
    for (uint32_t i = goal->fact_count; i-- && count < MAX_FACTS;) {
      uint64_t leaves = expr_node(x, goal->facts[i])->leaves;
      if ((!wants_bounds && expr_node(x, goal->facts[i])->has_bounds &&
           expr_node(x, goal->facts[i])->role == ROLE_DEFINED) ||
          !(leaves & wanted) || (leaves & seen) || id_list_contains(&(IdList){chosen, count, count}, goal->facts[i]))
        continue;
      chosen[count++] = goal->facts[i];
      reached |= leaves;
    }
    seen = wanted;
  }
  return count;
}

static bool prove_by_steps(Refiner *r, Goal goal, Effort effort, unsigned depth);

// Whether it has been proved from facts that all hold here too.
static bool was_proved(const Refiner *r, const Goal *goal) {
  uint32_t place = map_get(&r->proofs, goal_key(goal));
  bool holds = place != 0;
  for (const Expr *fact = holds ? r->premises.items + place - 1 : NULL; holds && *fact; fact++)
    holds = id_list_contains(&(IdList){(Expr *)goal->facts, goal->fact_count, 0}, *fact);
  return holds;
}

// A failure is remembered by a hash, since two goals that share one can at worst lose a proof.
static bool prove_from_facts(Refiner *r, Goal goal, Effort effort) {
  if (was_proved(r, &goal))
    return true;
  Expr facts[MAX_FACTS];
  goal.fact_count = choose_facts(&r->exprs, &goal, effort, facts);
  goal.facts = facts;
  uint64_t key = hash_bytes(facts, goal.fact_count * sizeof *facts) ^ goal_key(&goal);
  if (map_get(&r->failures, key) > effort)
    return false;
  if (!prove_in_cones(r, &goal, effort)) {
    map_put(&r->failures, key, 1U + effort);
    return false;
  }
  map_put(&r->proofs, goal_key(&goal), r->premises.count + 1);
  for (uint32_t i = 0; i <= goal.fact_count; i++)
    vec_push(&r->premises, i < goal.fact_count ? facts[i] : 0);
  return true;
}

static bool are_like_steps(const Exprs *x, Expr source, Expr target) {
  const ExprNode *a = expr_node(x, source), *b = expr_node(x, target);
  return source != target && a->role == ROLE_VALUE && b->role == ROLE_VALUE && a->operation.op == OP_GEP &&
         b->operation.op == OP_GEP && a->count == 2 && b->count == 2 && a->operation.detail == b->operation.detail &&
         type_equal(expr_type(x, expr_operand(x, source, 1)), expr_type(x, expr_operand(x, target, 1)));
}

static bool gains_only_nuw(const Exprs *x, const Goal *goal) {
  unsigned granted = expr_node(x, goal->source)->operation.flags, own = expr_node(x, goal->target)->operation.flags;
  return (own & ~granted) == FLAG_NUW && (own & FLAG_NUSW);
}

// Then nusw implies nuw, as the LangRef says. Asking this of the index spares the solver the address.
static bool steps_forward(Refiner *r, const Goal *goal, Effort effort, unsigned depth) {
  Exprs *x = &r->exprs;
  const Operation step = expr_node(x, goal->source)->operation;
  Expr index = expr_operand(x, goal->source, 1);
  Type type = expr_type(x, index);
  if (!ladder_trusts_rewriting(r->ladder) || !type_is_scalar_int(type) || type.bits > gep_index_bits(&step) ||
      gep_steps(x->context->pool, &step)->bytes > bits_signed_max(gep_index_bits(&step)))
    return false;
  Goal sign = {GOAL_REFINES, index, expr_natural(x, index), goal->facts, goal->fact_count};
  return prove_by_steps(r, sign, MIN(effort, EFFORT_BRIEF), depth + 1);
}

// Many addresses are a step from one that has been proved. What the target's operands refine may take their place,
// which leaves the solver only the last step.
static Expr on_source_operands(Refiner *r, const Goal *goal, Effort effort, unsigned depth) {
  Exprs *x = &r->exprs;
  const ExprNode wanted = *expr_node(x, goal->target);
  if (wanted.role == ROLE_RESTRICTION && !expr_is_opaque(x, goal->target) && !depth) {
    Goal inner = {GOAL_REFINES, goal->source, expr_operand(x, goal->target, 0), goal->facts, goal->fact_count};
    return are_like_steps(x, inner.source, inner.target) && prove_by_steps(r, inner, MIN(effort, EFFORT_BRIEF), 1)
               ? expr_make(x, ROLE_RESTRICTION, wanted.operation, &goal->source, 1)
               : goal->target;
  }
  if (depth > MAX_SHARED_STEPS || !are_like_steps(x, goal->source, goal->target))
    return goal->target;
  Expr operands[2];
  for (uint32_t i = 0; i < 2; i++) {
    Goal part = {GOAL_REFINES, expr_operand(x, goal->source, i), expr_operand(x, goal->target, i), goal->facts,
                 goal->fact_count};
    if (!prove_by_steps(r, part, MIN(effort, EFFORT_BRIEF), depth + 1))
      return goal->target;
    operands[i] = part.source;
  }
  Operation step = wanted.operation;
  if (gains_only_nuw(x, goal) && steps_forward(r, goal, effort, depth))
    step.flags &= (uint16_t)~FLAG_NUW;
  return expr_make(x, ROLE_VALUE, step, operands, 2);
}

static bool prove_at(Refiner *r, Goal goal, Effort effort) {
  bool needs_facts = goal.fact_count && !expr_node(&r->exprs, goal.source)->count && goal.kind == GOAL_IMPLIES;
  if (!needs_facts && prove_alone(r, (Goal){goal.kind, goal.source, goal.target, NULL, 0}, effort))
    return true;
  return goal.fact_count && prove_from_facts(r, goal, effort);
}

static bool prove_by_steps(Refiner *r, Goal goal, Effort effort, unsigned depth) {
  if (!type_equal(expr_type(&r->exprs, goal.source), expr_type(&r->exprs, goal.target)))
    return false;
  if (prove_at(r, goal, EFFORT_REWRITE))
    return true;
  Goal shorter = goal;
  shorter.target = on_source_operands(r, &goal, effort, depth);
  if (shorter.target != goal.target && prove_at(r, shorter, EFFORT_REWRITE))
    return true;
  return effort != EFFORT_REWRITE && prove_at(r, shorter, effort);
}

bool refiner_prove(Refiner *r, Goal goal, Effort effort) { return prove_by_steps(r, goal, effort, 0); }
