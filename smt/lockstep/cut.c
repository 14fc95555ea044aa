// Invariants. A cut holds a pattern for the live values of both sides: any state that is an instance of it has been
// shown to go on safely. An arrival that is no instance makes the pattern more general, and the cut is explored again.
#include "smt/lockstep/simulation.h"

enum { MAX_CARRIED_FACTS = 8, MAX_PARTNERS = 12, MAX_GENERALIZED_DEPTH = 2000, MAX_MATCHED_DEPTH = 4000 };

static bool same_shape(const Exprs *x, Expr a, Expr b) {
  const ExprNode *left = expr_node(x, a), *right = expr_node(x, b);
  if (left->role == ROLE_LEAF || left->role != right->role || left->count != right->count ||
      !operation_equal(&left->operation, &right->operation))
    return false;
  for (uint32_t i = 0; i < left->count; i++)
    if (!type_equal(expr_type(x, expr_operand(x, a, i)), expr_type(x, expr_operand(x, b, i))))
      return false;
  return true;
}

static bool leaf_admits(const ExprNode *leaf, const ExprNode *value) {
  return (leaf->may_be_undef || !value->may_be_undef) && (!leaf->never_poison || value->never_poison) &&
         (!leaf->operation.attributes ||
          (value->role == ROLE_LEAF && value->operation.attributes == leaf->operation.attributes));
}

static bool is_instance(Simulation *s, Map *bound, Expr pattern, Expr e, unsigned depth) {
  const Exprs *x = s->exprs;
  if (pattern <= s->last_argument)
    return pattern == e;
  Expr earlier = map_get(bound, pattern);
  if (earlier)
    return earlier == e;
  map_put(bound, pattern, e);
  if (expr_node(x, pattern)->role == ROLE_LEAF)
    return leaf_admits(expr_node(x, pattern), expr_node(x, e));
  bool matches = depth < MAX_MATCHED_DEPTH && same_shape(x, pattern, e);
  for (uint32_t i = 0; matches && i < expr_node(x, pattern)->count; i++)
    matches = is_instance(s, bound, expr_operand(x, pattern, i), expr_operand(x, e, i), depth + 1);
  return matches;
}

// The most specific pattern of which both are instances. Equal pairs of differing parts get the same unknown.
static Expr generalize(Exprs *x, Map *merged, Expr a, Expr b, unsigned depth) {
  Expr result = a == b ? a : map_get(merged, key_pair(a, b));
  if (result)
    return result;
  const ExprNode left = *expr_node(x, a), right = *expr_node(x, b);
  if (depth < MAX_GENERALIZED_DEPTH && same_shape(x, a, b)) {
    Expr *operands = NEW(Expr, left.count);
    for (uint32_t i = 0; i < left.count; i++)
      operands[i] = generalize(x, merged, expr_operand(x, a, i), expr_operand(x, b, i), depth + 1);
    result = expr_make(x, left.role, left.operation, operands, left.count);
    free(operands);
  } else {
    result = expr_leaf(x, expr_type(x, a), left.may_be_undef || right.may_be_undef, 0);
    x->nodes.items[result].never_poison = left.never_poison && right.never_poison;
    if (left.role == ROLE_LEAF && right.role == ROLE_LEAF && left.operation.attributes == right.operation.attributes)
      x->nodes.items[result].operation.attributes = left.operation.attributes;
  }
  map_put(merged, key_pair(a, b), result);
  return result;
}

static const IdList *live_at(const Simulation *s, const Path *path, Side side) {
  const Function *f = s->context->functions[side];
  return &s->live[side][ir_index(f, ir_block(f, path->at[side]))];
}

static bool is_phi_here(const Simulation *s, const Path *path, Side side, Value v) {
  const Function *f = s->context->functions[side];
  return ir_op(f, v) == OP_PHI && ir_block(f, v) == ir_block(f, path->at[side]);
}

// The source's value, resized to stand for the target's; or 0.
static Expr try_partner(Simulation *s, const Path *path, Expr source, Value v, Effort effort) {
  Expr target = path_value(s, path, TARGET, v);
  Type from = expr_type(s->exprs, source), to = expr_type(s->exprs, target);
  if (type_equal(from, to))
    return may_stand_for(s, path, (Expr[]){source, target}, v, effort) ? source : 0;
  if (!type_is_scalar_int(from) || !type_is_scalar_int(to))
    return 0;
  Opcode used = (Opcode)map_get(&s->relations, v);
  Opcode preferred = s->prefers_zext ? OP_ZEXT : OP_SEXT, other = s->prefers_zext ? OP_SEXT : OP_ZEXT;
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

static void list_partners(Simulation *s, const Path *path, Value v, uint32_t nth_phi, IdList *partners) {
  const Function *source = s->context->functions[SOURCE];
  Text name = ir_node(s->context->functions[TARGET], v)->spelling.name;
  bool is_named = !strchr("0123456789", *pool_get(s->context->pool, name));
  uint32_t nth = 0;
  partners->count = 0;
  VEC_EACH (candidate, live_at(s, path, SOURCE)) {
    Expr e = path_value(s, path, SOURCE, *candidate);
    bool is_phi = is_phi_here(s, path, SOURCE, *candidate);
    if (!is_phi && !(path->target_forked && e >= path->first_new))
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
  if (partners->count)
    found = try_partner(s, path, partners->items[0], v, EFFORT_REWRITE);
  if (!found && id_list_contains(partners, own))
    return own;
  for (uint32_t i = 1; !found && i < MIN(partners->count, MAX_PARTNERS); i++)
    found = try_partner(s, path, partners->items[i], v, EFFORT_REWRITE);
  for (uint32_t i = 0; !found && s->effort != EFFORT_REWRITE && i < MIN(partners->count, MAX_PARTNERS); i++)
    found = try_partner(s, path, partners->items[i], v, i ? EFFORT_BRIEF : s->effort);
  return found ? found : own;
}

// Where a phi of the target refines one of the source, it is given the source's expression, so that the two stay
// related.
static void align_phis(Simulation *s, Path *path) {
  IdList partners = {0};
  uint32_t nth_phi = 0;
  VEC_EACH (v, live_at(s, path, TARGET)) {
    bool is_phi = is_phi_here(s, path, TARGET, *v);
    nth_phi += is_phi;
    if (!is_phi && !(path->target_forked && (path_value(s, path, TARGET, *v) >= path->first_new ||
                                             ir_op(s->context->functions[TARGET], *v) == OP_PHI)))
      continue;
    list_partners(s, path, *v, is_phi ? nth_phi : 0, &partners);
    path_define(path, TARGET, *v, find_partner(s, path, *v, &partners));
  }
  vec_free(&partners);
}

static Expr fact_with_key(const Path *path, uint64_t key) {
  for (uint32_t i = path->facts.count; i--;)
    if (path->fact_keys.items[i] == key)
      return path->facts.items[i];
  return 0;
}

static Cut first_arrival(Simulation *s, const Path *path) {
  Cut cut = {.at = {path->at[SOURCE], path->at[TARGET]}, .pending = true};
  for (Side side = SOURCE; side <= TARGET; side++)
    VEC_EACH (v, live_at(s, path, side))
      vec_push(&cut.values, (Binding){key_pair(side, *v), path_value(s, path, side, *v)});
  for (uint32_t i = 0; i < path->facts.count; i++) {
    if (!path->fact_keys.items[i] || fact_with_key(path, path->fact_keys.items[i]) != path->facts.items[i])
      continue;
    vec_push(&cut.facts, (Binding){path->fact_keys.items[i], path->facts.items[i]});
    if (cut.facts.count > MAX_CARRIED_FACTS)
      vec_remove(&cut.facts, 0);
  }
  return cut;
}

// The proof from a cut holds for all values of its unknowns, and so for any arrival that is an instance of it.
static bool covers(Simulation *s, const Cut *cut, const Path *path) {
  Map *bound = &s->scratch;
  bool covered = true;
  map_clear(bound);
  VEC_EACH (value, &cut->values)
    covered = covered && is_instance(s, bound, value->expr, map_get(&path->values, value->key), 0);
  VEC_EACH (fact, &cut->facts)
    covered = covered && fact_with_key(path, fact->key) &&
              is_instance(s, bound, fact->expr, fact_with_key(path, fact->key), 0);
  s->steps_left -= bound->count / 8;
  return covered;
}

static void widen_cut(Simulation *s, Cut *cut, const Path *path) {
  Map *merged = &s->scratch;
  map_clear(merged);
  VEC_EACH (value, &cut->values)
    value->expr = generalize(s->exprs, merged, value->expr, map_get(&path->values, value->key), 0);
  for (uint32_t i = cut->facts.count; i--;) {
    Binding *fact = &cut->facts.items[i];
    Expr arriving = fact_with_key(path, fact->key);
    if (arriving)
      fact->expr = generalize(s->exprs, merged, fact->expr, arriving, 0);
    else
      vec_remove(&cut->facts, i);
  }
  cut->pending = true;
}

void arrive_at_cut(Simulation *s, Path *path) {
  align_phis(s, path);
  uint64_t key = key_pair(path->at[SOURCE], path->at[TARGET]);
  uint32_t known = map_get(&s->cut_at, key);
  if (!known) {
    vec_push(&s->cuts, first_arrival(s, path));
    map_put(&s->cut_at, key, s->cuts.count);
  } else if (!covers(s, &s->cuts.items[known - 1], path)) {
    widen_cut(s, &s->cuts.items[known - 1], path);
  }
}
