#include "smt/refine/refine.h"

enum { MAX_CONGRUENCE_DEPTH = 1000, MAX_FACTS = 24, PROVED = 1, FAILED = 2 };

void refiner_reset(Refiner *r, const PairContext *context) {
  exprs_reset(&r->exprs, context);
  map_clear(&r->attempts);
}

void refiner_free(Refiner *r) {
  exprs_free(&r->exprs);
  encoder_free(&r->encoder);
  cone_free(&r->cone);
  map_free(&r->attempts);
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
  static const unsigned slacks[] = {0, 1, 3, 200};
  for (size_t i = 0; i < COUNT_OF(slacks); i++) {
    if (cone_prove(r, goal, slacks[i], effort))
      return true;
    if (!r->cone.can_grow)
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

// Refinement is reflexive, and anything refines poison. No fact is used, so the result holds on every path and is kept.
static bool prove_alone(Refiner *r, Goal goal, Effort effort, unsigned depth) {
  const Exprs *x = &r->exprs;
  if (goal.source == goal.target || expr_node(x, goal.source)->operation.op == OP_POISON)
    return true;
  uint64_t key = key_pair(goal.source, goal.target) | (uint64_t)goal.kind << 62;
  uint32_t attempt = map_get(&r->attempts, key);
  if (attempt == PROVED || attempt >= FAILED + effort)
    return attempt == PROVED;
  bool proved = depth < MAX_CONGRUENCE_DEPTH && is_congruent(x, goal.source, goal.target);
  for (uint32_t i = 0; proved && i < expr_node(x, goal.source)->count; i++)
    proved =
        prove_alone(r, (Goal){GOAL_REFINES, expr_operand(x, goal.source, i), expr_operand(x, goal.target, i), NULL, 0},
                    MIN(effort, EFFORT_BRIEF), depth + 1);
  if (proved)
    confirm_weakening(r, goal.source, goal.target);
  proved = proved || prove_in_cones(r, &goal, effort);
  map_put(&r->attempts, key, proved ? PROVED : FAILED + effort);
  return proved;
}

static bool prove_at(Refiner *r, Goal goal, Effort effort) {
  bool needs_facts = goal.fact_count && !expr_node(&r->exprs, goal.source)->count && goal.kind == GOAL_IMPLIES;
  if (!needs_facts && prove_alone(r, (Goal){goal.kind, goal.source, goal.target, NULL, 0}, effort, 0))
    return true;
  return goal.fact_count && prove_in_cones(r, &goal, effort);
}

// Dropping the oldest facts only weakens the assumption.
bool refiner_prove(Refiner *r, Goal goal, Effort effort) {
  if (!type_equal(expr_type(&r->exprs, goal.source), expr_type(&r->exprs, goal.target)))
    return false;
  if (goal.fact_count > MAX_FACTS) {
    goal.facts += goal.fact_count - MAX_FACTS;
    goal.fact_count = MAX_FACTS;
  }
  return prove_at(r, goal, EFFORT_REWRITE) || (effort != EFFORT_REWRITE && prove_at(r, goal, effort));
}
