// Anything refines poison, but what takes its place may break a promise that both sides make: captures, noalias,
// returned, tail, a lifetime.
#include "smt/simulate/simulation.h"

static Expr pointer_root(const Exprs *x, Expr e) {
  while (expr_node(x, e)->role == ROLE_RESTRICTION ||
         (expr_node(x, e)->role == ROLE_VALUE && expr_node(x, e)->is.op == OP_GEP))
    e = expr_operand(x, e, 0);
  return e;
}

bool reveals_no_new_pointer(Simulation *s, const Path *path, const Expr values[2], Value v) {
  Exprs *x = s->exprs;
  Expr source = pointer_root(x, values[SOURCE]), target = pointer_root(x, values[TARGET]);
  const ExprNode *passed = expr_node(x, target);
  if (source == target || (expr_type(x, target).kind != TYPE_PTR && !map_get(&s->confined, v)) ||
      (passed->role == ROLE_VALUE && !passed->count && passed->is.op != OP_GLOBAL))
    return true;
  return path_proves(s, path, GOAL_REFINES, target, source, s->effort) ||
         path_shows(s, path, expr_defined(x, values[SOURCE]), s->effort);
}

bool may_stand_for(Simulation *s, const Path *path, const Expr values[2], Value v, Effort effort) {
  return path_proves(s, path, GOAL_REFINES, values[SOURCE], values[TARGET], effort) &&
         reveals_no_new_pointer(s, path, values, v) &&
         (!s->computes_returned || path_proves(s, path, GOAL_REFINES, values[TARGET], values[SOURCE], effort));
}
