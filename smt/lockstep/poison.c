// Anything refines poison, but what takes its place may break an attribute that both sides make: captures, noalias,
// returned, tail, a lifetime.
#include "smt/lockstep/simulation.h"

#include "smt/model/attributes.h"

static Expr pointer_root(const Exprs *x, Expr e) {
  while (expr_node(x, e)->role == ROLE_RESTRICTION ||
         (expr_node(x, e)->role == ROLE_VALUE && expr_node(x, e)->operation.op == OP_GEP))
    e = expr_operand(x, e, 0);
  return e;
}

bool replaces_no_poison(Simulation *s, const Path *path, const Expr values[2]) {
  return path_proves(s, path, GOAL_REFINES, values[TARGET], values[SOURCE], s->effort) ||
         path_shows(s, path, expr_defined(s->exprs, values[SOURCE]), s->effort);
}

bool reveals_no_new_pointer(Simulation *s, const Path *path, const Expr values[2], Value v) {
  Exprs *x = s->exprs;
  Expr source = pointer_root(x, values[SOURCE]), target = pointer_root(x, values[TARGET]);
  const ExprNode *passed = expr_node(x, target);
  // A step that is poison carries no pointer at all, so a common root helps only where no attribute follows it about.
  if (values[SOURCE] == values[TARGET] ||
      (source == target && !s->follows_pointers && !map_get(&s->confined[TARGET], v)) ||
      (!type_may_hold_pointer(s->context->pool, expr_type(x, target)) && !map_get(&s->confined[TARGET], v)) ||
      (passed->role == ROLE_VALUE && !passed->count && passed->operation.op != OP_GLOBAL &&
       passed->operation.op != OP_OPAQUE_CONSTANT))
    return true;
  return replaces_no_poison(s, path, values) ||
         (source != target && !s->follows_pointers && !map_get(&s->confined[TARGET], v) &&
          path_proves(s, path, GOAL_REFINES, target, source, s->effort));
}

bool keeps_provenance(const Simulation *s, const Expr values[2]) {
  return !s->exprs->integers_have_provenance || values[SOURCE] == values[TARGET] ||
         expr_type(s->exprs, values[TARGET]).kind == TYPE_PTR || !ir_has_opcode(side_function(s, TARGET), OP_INTTOPTR);
}

bool may_stand_for(Simulation *s, const Path *path, const Expr values[2], Value v, Effort effort) {
  return path_proves(s, path, GOAL_REFINES, values[SOURCE], values[TARGET], effort) &&
         reveals_no_new_pointer(s, path, values, v) && keeps_provenance(s, values) &&
         (!map_get(&s->sensitive[TARGET], v) || replaces_no_poison(s, path, values)) &&
         (!s->computes_returned || path_proves(s, path, GOAL_REFINES, values[TARGET], values[SOURCE], effort));
}

// The source may go on with any value that refines its own. But the target's is then compared with that, so where it
// matters whether poison has been replaced, the two must be the same.
bool source_may_take(Simulation *s, const Path *path, Value v, Expr e, Effort effort) {
  Expr own = path_value(s, path, SOURCE, v);
  bool matters = s->computes_returned || map_get(&s->confined[SOURCE], v) || map_get(&s->sensitive[SOURCE], v) ||
                 returned_argument(side_function(s, TARGET));
  return path_proves(s, path, GOAL_REFINES, own, e, effort) && keeps_provenance(s, (Expr[]){own, e}) &&
         (!matters || path_proves(s, path, GOAL_REFINES, e, own, effort));
}
