// Where the source branches and the target selects, a path knows which arm the select has picked. The arm takes its
// place, so that both sides go on with the same expressions, and a cut can keep that.
#include "smt/lockstep/simulation.h"

enum { MAX_DEPTH = 200 };

typedef struct {
  Simulation *s;
  const Path *path;
  Map folded;
} Folding;

static bool branch_implies(const Folding *f, Expr truth) {
  for (uint32_t i = f->path->stretch.first_fact; i < f->path->facts.count; i++)
    if (f->path->fact_keys.items[i] &&
        (expr_node(f->s->exprs, f->path->facts.items[i])->leaves & expr_node(f->s->exprs, truth)->leaves))
      return path_shows(f->s, f->path, truth, EFFORT_REWRITE);
  return false;
}

// Returns the number of the operand, or 0.
static uint32_t picked_arm(const Folding *f, Expr select) {
  Exprs *x = f->s->exprs;
  const ExprNode node = *expr_node(x, select);
  if (node.role != ROLE_VALUE || node.operation.op != OP_SELECT || node.count != 3 || node.operation.flags ||
      node.operation.attributes || x->has_generic_lanes)
    return 0;
  Expr condition = expr_operand(x, select, 0);
  if (!type_is_scalar_int(expr_type(x, condition)))
    return 0;
  if (branch_implies(f, condition))
    return 1;
  return branch_implies(f, expr_binary(x, OP_XOR, condition, expr_int(x, type_int(1), 1))) ? 2 : 0;
}

static Expr fold(Folding *f, Expr e, unsigned depth) {
  Exprs *x = f->s->exprs;
  const ExprNode node = *expr_node(x, e);
  if (!node.has_select || depth > MAX_DEPTH)
    return e;
  Expr result = map_get(&f->folded, e);
  if (result)
    return result;
  uint32_t arm = picked_arm(f, e);
  if (arm) {
    result = fold(f, expr_operand(x, e, arm), depth + 1);
  } else {
    Expr *operands = NEW(Expr, node.count);
    for (uint32_t i = 0; i < node.count; i++)
      operands[i] = fold(f, expr_operand(x, e, i), depth + 1);
    result = expr_make(x, node.role, node.operation, operands, node.count);
    free(operands);
  }
  map_put(&f->folded, e, result);
  return result;
}

Expr select_folded(Simulation *s, const Path *path, Expr e) {
  uint32_t arm = path->stretch.source_forked ? picked_arm(&(Folding){s, path, {0}}, e) : 0;
  return arm ? expr_operand(s->exprs, e, arm) : e;
}

// Each expression is replaced by one that is the same on this path, and on both sides alike.
void fold_selects(Simulation *s, Path *path) {
  Folding f = {s, path, {0}};
  path->stretch.source_forked = true;
  for (Side side = SOURCE; side <= TARGET; side++) {
    IdList live = live_before(s, side, path->at[side]);
    VEC_EACH (v, &live)
      path_define(path, side, *v, fold(&f, path_value(s, path, side, *v), 0));
    vec_free(&live);
  }
  VEC_EACH (cell, &path->cells) {
    cell->address = fold(&f, cell->address, 0);
    cell->value = cell->value ? fold(&f, cell->value, 0) : 0;
  }
  map_free(&f.folded);
}
