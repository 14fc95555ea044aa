#include "smt/simulate/refine.h"

enum { MAX_CONGRUENCE_DEPTH = 1000, MAX_FACTS = 24, PROVED = 1, FAILED = 2 };

void refiner_reset(Refiner *r, const World *world) {
  exprs_reset(&r->exprs, world);
  map_clear(&r->attempts);
}

void refiner_free(Refiner *r) {
  exprs_free(&r->exprs);
  encoder_free(&r->encoder);
  window_free(&r->window);
  map_free(&r->attempts);
}

// Every operation but a freeze maps refined operands to a refined result, and dropping a poison flag refines it too.
static bool is_congruent(const Exprs *x, Expr source, Expr target) {
  const ExprNode *a = expr_node(x, source), *b = expr_node(x, target);
  if (a->role != b->role || a->role == ROLE_LEAF || a->count != b->count || a->is.op == OP_FREEZE)
    return false;
  Operation weakened = a->is;
  weakened.flags &= b->is.flags;
  if (attributes_imply(x->world->pool, a->is.attributes, b->is.attributes))
    weakened.attributes = b->is.attributes;
  for (uint32_t i = 0; i < a->count; i++)
    if (!type_equal(expr_type(x, expr_operand(x, source, i)), expr_type(x, expr_operand(x, target, i))))
      return false;
  return operation_equal(&weakened, &b->is);
}

static bool prove_in_windows(Refiner *r, const Goal *goal, Effort effort) {
  static const unsigned slacks[] = {0, 1, 3, 200};
  for (size_t i = 0; i < COUNT_OF(slacks); i++) {
    if (window_prove(r, goal, slacks[i], effort))
      return true;
    if (!r->window.can_grow)
      break;
  }
  return false;
}

static bool prove_alone(Refiner *r, Goal goal, Effort effort, unsigned depth) {
  const Exprs *x = &r->exprs;
  if (goal.source == goal.target || expr_node(x, goal.source)->is.op == OP_POISON)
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
  proved = proved || prove_in_windows(r, &goal, effort);
  map_put(&r->attempts, key, proved ? PROVED : FAILED + effort);
  return proved;
}

static bool prove_at(Refiner *r, Goal goal, Effort effort) {
  bool needs_facts = goal.fact_count && !expr_node(&r->exprs, goal.source)->count && goal.kind == GOAL_IMPLIES;
  if (!needs_facts && prove_alone(r, (Goal){goal.kind, goal.source, goal.target, NULL, 0}, effort, 0))
    return true;
  return goal.fact_count && prove_in_windows(r, &goal, effort);
}

bool refiner_prove(Refiner *r, Goal goal, Effort effort) {
  if (!type_equal(expr_type(&r->exprs, goal.source), expr_type(&r->exprs, goal.target)))
    return false;
  if (goal.fact_count > MAX_FACTS) {
    goal.facts += goal.fact_count - MAX_FACTS;
    goal.fact_count = MAX_FACTS;
  }
  return prove_at(r, goal, EFFORT_REWRITE) || (effort != EFFORT_REWRITE && prove_at(r, goal, effort));
}
