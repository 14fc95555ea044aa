// Which of the source's values each phi of the target stands for.
#include "smt/lockstep/simulation.h"

enum { MAX_PARTNERS = 12 };

// The source's value, resized to stand for the target's; or 0.
static Expr try_partner(Simulation *s, const Path *path, Expr source, Value v, Effort effort) {
  Expr target = path_value(s, path, TARGET, v);
  Type from = expr_type(s->exprs, source), to = expr_type(s->exprs, target);
  if (type_equal(from, to))
    return may_stand_for(s, path, (Expr[]){source, target}, v, effort) ? source : 0;
  if (!type_is_scalar_int(from) || !type_is_scalar_int(to))
    return 0;
  Opcode used = (Opcode)map_get(&s->relations, v);
  Opcode preferred = s->plan.prefers_zext ? OP_ZEXT : OP_SEXT, other = s->plan.prefers_zext ? OP_SEXT : OP_ZEXT;
  Opcode relations[] = {preferred, other, OP_NONE};
  if (from.bits > to.bits)
    relations[1] = OP_TRUNC;
  for (unsigned i = from.bits > to.bits || used == other; relations[i]; i++) {
    Opcode relation = relations[i];
    Expr resized = expr_cast(s->exprs, relation, source, to);
    if (!may_stand_for(s, path, (Expr[]){resized, target}, v, effort))
      continue;
    // Both extensions often fit the first value of a loop. If the wrong one was taken, everything since is too weak.
    s->restart |= used == preferred && relation == other;
    map_put(&s->relations, v, relation);
    return resized;
  }
  return 0;
}

// A phi of the block that a side is in, or of a head that it has gone through on the way.
static bool is_new_phi(const Simulation *s, const Path *path, Side side, Value v) {
  const Function *f = side_function(s, side);
  return ir_op(f, v) == OP_PHI &&
         (ir_block(f, v) == path_block(s, path, side) || ir_block(f, v) == path->stretch.passed[side]);
}

// The likeliest comes first: the one of the same name, or else in the same place.
static void list_partners(Simulation *s, const Path *path, const IdList *live, Value v, uint32_t nth_phi,
                          IdList *partners) {
  const Function *source = side_function(s, SOURCE);
  Text name = ir_node(side_function(s, TARGET), v)->spelling.name;
  bool is_named = !strchr("0123456789", *pool_get(s->context->pool, name));
  uint32_t nth = 0;
  partners->count = 0;
  VEC_EACH (candidate, live) {
    Expr e = path_value(s, path, SOURCE, *candidate);
    bool is_phi = is_new_phi(s, path, SOURCE, *candidate);
    if (!is_phi && !((path->stretch.target_fork || path->stretch.passed[SOURCE]) && e >= path->stretch.first_new))
      continue;
    vec_push(partners, e);
    nth += is_phi;
    if (is_named ? ir_node(source, *candidate)->spelling.name != name : !is_phi || nth != nth_phi)
      continue;
    vec_last(partners) = partners->items[0];
    partners->items[0] = e;
  }
}

static Expr find_partner(Simulation *s, const Path *path, Value v, const IdList *partners) {
  Expr own = path_value(s, path, TARGET, v), found = 0;
  // Anything can stand for these, so that it does says little.
  Opcode first = partners->count ? expr_node(s->exprs, partners->items[0])->operation.op : OP_POISON;
  if (first != OP_POISON && first != OP_UNDEF && !path->stretch.passed[SOURCE])
    found = try_partner(s, path, partners->items[0], v, EFFORT_REWRITE);
  if (!found && id_list_contains(partners, own))
    return own;
  for (uint32_t i = 0; !found && i < MIN(partners->count, MAX_PARTNERS); i++)
    found = try_partner(s, path, partners->items[i], v, EFFORT_REWRITE);
  for (uint32_t i = 0; !found && s->effort != EFFORT_REWRITE && i < MIN(partners->count, MAX_PARTNERS); i++)
    found = try_partner(s, path, partners->items[i], v, i ? EFFORT_BRIEF : s->effort);
  return found ? found : own;
}

// What the target computes after a fork of its own may be a select of the source, or be made from one.
static bool follows_lone_fork(Simulation *s, const Path *path, Value v) {
  const Function *f = side_function(s, TARGET);
  Value fork = path->stretch.target_fork;
  return fork && fork != ir_block(f, v) && cfg_block_dominates(&s->cfgs[TARGET], fork, ir_block(f, v)) &&
         (ir_op(f, v) == OP_PHI || path_value(s, path, TARGET, v) >= path->stretch.first_new);
}

// Where a phi of the target refines one of the source, it is given the source's expression, so that the two stay
// related.
void align_phis(Simulation *s, Path *path, const IdList live[2], const IdList *settled) {
  IdList partners = {0};
  uint32_t nth_phi = 0;
  VEC_EACH (v, &live[TARGET]) {
    bool is_phi = is_new_phi(s, path, TARGET, *v);
    nth_phi += is_phi;
    if (id_list_contains(settled, *v) || (!is_phi && !follows_lone_fork(s, path, *v)))
      continue;
    list_partners(s, path, &live[SOURCE], *v, is_phi ? nth_phi : 0, &partners);
    path_define(path, TARGET, *v, find_partner(s, path, *v, &partners));
  }
  vec_free(&partners);
}
