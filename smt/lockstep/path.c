// What is known on one path through both functions.
#include "smt/lockstep/simulation.h"

Expr path_value(Simulation *s, const Path *path, Side side, Value v) {
  const Function *f = s->context->functions[side];
  Expr e = map_get(ir_is_placed(f, v) ? &path->values : &s->fixed, key_pair(side, v));
  if (e)
    return e;
  REQUIRE(ir_is_constant(f, v));
  e = expr_constant(s->exprs, f, v);
  map_put(&s->fixed, key_pair(side, v), e);
  return e;
}

Expr path_operand(Simulation *s, const Path *path, Side side, Value v, uint32_t index) {
  return path_value(s, path, side, ir_operand(side_function(s, side), v, index));
}

void path_define(Path *path, Side side, Value v, Expr e) { map_put(&path->values, key_pair(side, v), e); }

void path_assume(Path *path, Expr fact, uint64_t key) {
  vec_push(&path->facts, fact);
  vec_push(&path->fact_keys, key);
}

bool path_proves(Simulation *s, const Path *path, GoalKind kind, Expr source, Expr target, Effort effort) {
  enum { STEPS_PER_GOAL = 20, REWRITES_PER_STEP = 20 };
  int64_t unwasted = s->refiner->ladder->wasted_steps_left;
  s->steps_left -= source == target ? 0 : STEPS_PER_GOAL;
  if (refiner_prove(s->refiner, (Goal){kind, source, target, path->facts.items, path->facts.count}, effort))
    return true;
  if (effort == EFFORT_REWRITE)
    s->steps_left -= (unwasted - s->refiner->ladder->wasted_steps_left) / REWRITES_PER_STEP;
  if (effort != EFFORT_REWRITE && expr_node(s->exprs, target)->leaves)
    s->doubts[s->doubt_count++ % MAX_DOUBTED_GOALS] = (Goal){kind, source, target, NULL, 0};
  return false;
}

static bool follows_from_like_fact(Simulation *s, const Path *path, Expr truth, Effort effort) {
  enum { MAX_TRIED = 8 };
  const ExprNode wanted = *expr_node(s->exprs, truth);
  for (uint32_t i = path->facts.count, tried = 0; i-- && tried < MAX_TRIED;) {
    const ExprNode *fact = expr_node(s->exprs, path->facts.items[i]);
    if (fact->role != wanted.role || fact->operation.op != wanted.operation.op)
      continue;
    tried++;
    if (refiner_prove(s->refiner, (Goal){GOAL_IMPLIES, path->facts.items[i], truth, NULL, 0}, effort))
      return true;
  }
  return false;
}

bool path_shows(Simulation *s, const Path *path, Expr truth, Effort effort) {
  if (id_list_contains(&path->facts, truth) || follows_from_like_fact(s, path, truth, EFFORT_REWRITE))
    return true;
  Expr always = expr_int(s->exprs, type_int(1), 1);
  if (path_proves(s, path, GOAL_IMPLIES, always, truth, EFFORT_REWRITE))
    return true;
  return effort != EFFORT_REWRITE && (follows_from_like_fact(s, path, truth, EFFORT_BRIEF) ||
                                      path_proves(s, path, GOAL_IMPLIES, always, truth, effort));
}

// Nothing is owed on a path whose facts contradict each other: no defined run of the source takes it.
bool path_is_infeasible(Simulation *s, const Path *path, Effort effort) {
  return path->facts.count && path_proves(s, path, GOAL_IMPLIES, expr_int(s->exprs, type_int(1), 1),
                                          expr_int(s->exprs, type_int(1), 0), effort);
}

bool path_pays_debts(Simulation *s, Path *path, Effort effort) {
  for (uint32_t i = path->debts.count; i--;)
    if (path_shows(s, path, path->debts.items[i].expr, effort))
      vec_remove(&path->debts, i);
  path->stretch.debts_are_overdue &= path->debts.count != 0;
  return !path->debts.count;
}

Expr binding_of(const Bindings *bindings, uint64_t key) {
  VEC_EACH (binding, bindings)
    if (binding->key == key)
      return binding->expr;
  return 0;
}

void bindings_put(Bindings *bindings, uint64_t key, Expr e) {
  VEC_EACH (binding, bindings) {
    if (binding->key != key)
      continue;
    binding->expr = e;
    return;
  }
  vec_push(bindings, (Binding){key, e});
}

// Waiting paths are what takes memory, so a copy is charged by its size.
Path path_copy(Simulation *s, const Path *path) {
  enum { ENTRIES_PER_STEP = 2 };
  s->steps_left -= (path->values.count + path->facts.count + path->offers.count + path->cells.count) / ENTRIES_PER_STEP;
  Path copy = {.at = {path->at[0], path->at[1]},
               .at_join = {path->at_join[0], path->at_join[1]},
               .stretch = path->stretch,
               .last_loops = {path->last_loops[0], path->last_loops[1]},
               .earlier_copy = path->earlier_copy,
               .laps = path->laps};
  map_assign(&copy.values, &path->values);
  vec_assign(&copy.facts, &path->facts);
  vec_assign(&copy.fact_keys, &path->fact_keys);
  vec_assign(&copy.ghosts, &path->ghosts);
  vec_assign(&copy.debts, &path->debts);
  vec_assign(&copy.offers, &path->offers);
  vec_assign(&copy.cells, &path->cells);
  return copy;
}

void path_free(Path *path) {
  map_free(&path->values);
  vec_free(&path->facts);
  vec_free(&path->fact_keys);
  vec_free(&path->ghosts);
  vec_free(&path->debts);
  vec_free(&path->offers);
  vec_free(&path->cells);
}
