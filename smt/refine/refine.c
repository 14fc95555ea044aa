#include "smt/refine/refine.h"

enum { MAX_FAILED_USERS = 40, MAX_FACTS = 24, PROVED = 1, FAILED = 2 };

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

static bool prove_at(Refiner *r, Goal goal, Effort effort) {
  bool needs_facts = goal.fact_count && !expr_node(&r->exprs, goal.source)->count && goal.kind == GOAL_IMPLIES;
  if (!needs_facts && prove_alone(r, (Goal){goal.kind, goal.source, goal.target, NULL, 0}, effort))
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
