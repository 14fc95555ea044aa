// Invariants. A cut holds a pattern for the live values of both sides: any state that is an instance of it has been
// shown to go on safely. An arrival that is no instance makes the pattern more general, and the cut is explored again.
#include "smt/lockstep/simulation.h"

enum { MAX_CARRIED_FACTS = 16, MAX_CARRIED_INVARIANTS = 48, MAX_GENERALIZED_DEPTH = 2000, MAX_MATCHED_DEPTH = 4000 };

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

static Expr fact_with_key(const Path *path, uint64_t key) {
  for (uint32_t i = path->facts.count; i--;)
    if (path->fact_keys.items[i] == key)
      return path->facts.items[i];
  return 0;
}

// The latest, with room kept for invariants.
static void carry_facts(Cut *cut, const Path *path) {
  unsigned room[] = {MAX_CARRIED_FACTS, MAX_CARRIED_INVARIANTS};
  Bindings latest_first = {0};
  for (uint32_t i = path->facts.count; i--;) {
    uint64_t key = path->fact_keys.items[i];
    unsigned *left = &room[(key & KEY_IS_INVARIANT) != 0];
    if (!key || !*left || binding_of(&latest_first, key))
      continue;
    --*left;
    vec_push(&latest_first, (Binding){key, path->facts.items[i]});
  }
  while (latest_first.count)
    vec_push(&cut->facts, vec_pop(&latest_first));
  vec_free(&latest_first);
}

static Cut first_arrival(Simulation *s, const Path *path, const IdList live[2]) {
  Cut cut = {.at = {path->at[SOURCE], path->at[TARGET]},
             .last_loops = {path->last_loops[0], path->last_loops[1]},
             .earlier_copy = path->earlier_copy,
             .laps = path->laps,
             .pending = true};
  for (Side side = SOURCE; side <= TARGET; side++)
    VEC_EACH (v, &live[side])
      vec_push(&cut.values, (Binding){key_pair(side, *v), path_value(s, path, side, *v)});
  VEC_EACH (ghost, &path->ghosts)
    if (ghost_is_needed(s, path, ghost->key))
      vec_push(&cut.ghosts, *ghost);
  carry_facts(&cut, path);
  vec_assign(&cut.debts, &path->debts);
  VEC_EACH (cell, &path->cells)
    if (s->plan.moves_memory || cell_is_pending(cell))
      vec_push(&cut.cells, *cell);
  return cut;
}

// An arrival, seen from a cut. It is either only compared with the patterns, or they are widened to cover it.
typedef struct {
  Simulation *s;
  bool widens, covered;
} Meeting;

// Returns whether the pattern is still there. One that the arrival has nothing for has to go.
static bool meet(Meeting *m, Expr *pattern, Expr arriving) {
  if (!*pattern)
    return false;
  if (m->widens)
    *pattern = arriving ? generalize(m->s->exprs, &m->s->scratch, *pattern, arriving, 0) : 0;
  else
    m->covered = m->covered && arriving && is_instance(m->s, &m->s->scratch, *pattern, arriving, 0);
  return *pattern != 0;
}

// Pairs each of the cut's cells with at most one of the arrival's, and the other way round.
static const Cell *claim_cell(const Cell *own, const Path *path, Map *claimed) {
  for (unsigned by_key = 2; by_key--;)
    VEC_EACH (cell, &path->cells)
      if ((by_key ? cell->key == own->key : cell->address == own->address) && type_equal(cell->type, own->type) &&
          (!cell->owed || !own->owed || cell->owed == own->owed) && map_add(claimed, key_pointer(cell)))
        return cell;
  return NULL;
}

// All that is true of both. What is dirty or owed in either is so in the result.
static Cell weakest_cell(Simulation *s, const Cell *own, const Cell *other) {
  Cell both = *own;
  both.clobbers = set_union(s, own->clobbers, other->clobbers);
  both.stores = set_union(s, own->stores, other->stores);
  both.witness = own->witness == other->witness ? own->witness : 0;
  both.owed = own->owed ? own->owed : other->owed;
  both.accessible = both.witness && own->accessible && other->accessible;
  both.owed_align_log2 = MAX(own->owed_align_log2, other->owed_align_log2);
  both.is_peculiar |= other->is_peculiar;
  both.vouches &= both.witness && other->vouches;
  both.written &= other->written;
  both.dirty |= other->dirty;
  return both;
}

static bool same_claims(const Cell *a, const Cell *b) {
  return a->clobbers == b->clobbers && a->stores == b->stores && a->witness == b->witness && a->owed == b->owed &&
         a->accessible == b->accessible && a->written == b->written && a->dirty == b->dirty &&
         a->owed_align_log2 == b->owed_align_log2 && a->is_peculiar == b->is_peculiar && a->vouches == b->vouches;
}

// That some bytes may be dirty, or owed, is true of an arrival that knows nothing of them, wherever they are.
static void meet_cells(Meeting *m, Cut *cut, const Path *path) {
  Map claimed = {0};
  for (uint32_t i = cut->cells.count; i--;) {
    Cell *own = &cut->cells.items[i];
    const Cell *arriving = claim_cell(own, path, &claimed);
    Cell both = weakest_cell(m->s, own, arriving ? arriving : &(Cell){0});
    m->covered &= same_claims(own, &both);
    if (m->widens)
      *own = both;
    if (arriving)
      meet(m, &own->address, arriving->address);
    meet(m, &own->value, arriving ? arriving->value : 0);
    if (m->widens && !own->value && !own->accessible && !cell_is_pending(own))
      vec_remove(&cut->cells, i);
  }
  VEC_EACH (cell, &path->cells) {
    if (!cell_is_pending(cell) || map_get(&claimed, key_pointer(cell)))
      continue;
    m->covered = false;
    if (!m->widens)
      continue;
    vec_push(&cut->cells, weakest_cell(m->s, cell, &(Cell){0}));
    vec_last(&cut->cells).value = 0;
  }
  map_free(&claimed);
}

// Likewise, the proof from a cut may be asked to pay a debt that some arrival does not have.
static void meet_debts(Meeting *m, Cut *cut, const Path *path) {
  Map claimed = {0};
  VEC_EACH (debt, &path->debts) {
    Binding *own = NULL;
    VEC_EACH (known, &cut->debts)
      if (!own && known->key == debt->key && map_add(&claimed, (uint64_t)(known - cut->debts.items)))
        own = known;
    m->covered &= own != NULL;
    if (own)
      meet(m, &own->expr, debt->expr);
    if (own || !m->widens)
      continue;
    map_add(&claimed, cut->debts.count);
    vec_push(&cut->debts, *debt);
  }
  map_free(&claimed);
}

// The proof from a cut holds for all values of its unknowns, and so for any arrival that is an instance of it.
static bool meet_arrival(Simulation *s, Cut *cut, const Path *path, bool widens) {
  Meeting m = {s, widens, true};
  map_clear(&s->scratch);
  VEC_EACH (value, &cut->values)
    meet(&m, &value->expr, map_get(&path->values, value->key));
  for (uint32_t i = cut->ghosts.count; i--;)
    if (!meet(&m, &cut->ghosts.items[i].expr, binding_of(&path->ghosts, cut->ghosts.items[i].key)))
      vec_remove(&cut->ghosts, i);
  for (uint32_t i = cut->facts.count; i--;)
    if (!meet(&m, &cut->facts.items[i].expr, fact_with_key(path, cut->facts.items[i].key)))
      vec_remove(&cut->facts, i);
  meet_debts(&m, cut, path);
  meet_cells(&m, cut, path);
  s->steps_left -= s->scratch.count / 8;
  return m.covered;
}

// A remainder loop has a cut for each way into it, since each knows something else of the trips that are left.
const Cut *find_cut(const Simulation *s, const Path *path) {
  uint32_t known = map_get(&s->cut_at, key_pair(path->at[SOURCE], path->at[TARGET]));
  while (known && s->cuts.items[known - 1].earlier_copy != path->earlier_copy)
    known = s->cuts.items[known - 1].twin;
  return known ? &s->cuts.items[known - 1] : NULL;
}

// What the source owes must not be put off for ever, and a run that never ends takes an edge back again and again.
static bool pays_in_time(Simulation *s, Path *path) {
  path_pays_debts(s, path, s->effort);
  bool is_overdue = path->stretch.debts_are_overdue;
  VEC_EACH (cell, &path->cells)
    is_overdue |= cell->owed && cell->overdue;
  return !is_overdue || !path->stretch.source_retreats;
}

// If both sides step between any two cuts, one goes on for ever only if the other does. A source that goes round alone
// must be undefined if it never stops, or else have a count of trips that cannot rise for ever.
static bool keeps_pace(const Stretch *stretch, bool count_has_risen) {
  if (!stretch->target_stepped)
    return !stretch->source_spun_freely || (count_has_risen && stretch->source_retreats == 1);
  return stretch->target_was_free || !stretch->source_spun_freely;
}

bool arrive_at_cut(Simulation *s, Path *path) {
  if (!pays_in_time(s, path))
    return false;
  IdList live[2] = {live_before(s, SOURCE, path->at[SOURCE]), live_before(s, TARGET, path->at[TARGET])}, settled = {0};
  bool arrives = keeps_pace(&path->stretch, count_trip(s, path, &settled));
  if (arrives && path->stretch.target_stepped)
    align_phis(s, path, live, &settled);
  const Cut *known = find_cut(s, path);
  if (arrives && !known) {
    vec_push(&s->cuts, first_arrival(s, path, live));
    vec_last(&s->cuts).twin = map_get(&s->cut_at, key_pair(path->at[SOURCE], path->at[TARGET]));
    map_put(&s->cut_at, key_pair(path->at[SOURCE], path->at[TARGET]), s->cuts.count);
  } else if (arrives) {
    Cut *cut = &s->cuts.items[known - s->cuts.items];
    if (!meet_arrival(s, cut, path, false)) {
      meet_arrival(s, cut, path, true);
      cut->pending = true;
    }
  }
  vec_free(&live[SOURCE]);
  vec_free(&live[TARGET]);
  vec_free(&settled);
  return arrives;
}

// The earliest in the source, so that a join has seen all its forward edges before it is explored.
static uint64_t cut_priority(const Simulation *s, const Cut *cut) {
  return key_pair(cfg_block(&s->cfgs[SOURCE], ir_block(side_function(s, SOURCE), cut->at[SOURCE]))->rank,
                  cfg_block(&s->cfgs[TARGET], ir_block(side_function(s, TARGET), cut->at[TARGET]))->rank);
}

bool resume_cut(Simulation *s) {
  Cut *first = NULL;
  VEC_EACH (cut, &s->cuts)
    if (cut->pending && (!first || cut_priority(s, cut) < cut_priority(s, first)))
      first = cut;
  if (!first)
    return false;
  first->pending = false;
  Path path = {.at = {first->at[SOURCE], first->at[TARGET]},
               .stretch = {.first_new = s->exprs->nodes.count,
                           .first_fact = first->facts.count,
                           .debts_are_overdue = first->debts.count != 0},
               .last_loops = {first->last_loops[0], first->last_loops[1]},
               .earlier_copy = first->earlier_copy,
               .laps = first->laps};
  VEC_EACH (value, &first->values)
    map_put(&path.values, value->key, value->expr);
  VEC_EACH (fact, &first->facts)
    path_assume(&path, fact->expr, fact->key);
  vec_assign(&path.ghosts, &first->ghosts);
  vec_assign(&path.debts, &first->debts);
  vec_assign(&path.cells, &first->cells);
  VEC_EACH (cell, &path.cells)
    cell->overdue = true;
  vec_push(&s->paths, path);
  return true;
}

void cut_free(Cut *cut) {
  vec_free(&cut->values);
  vec_free(&cut->ghosts);
  vec_free(&cut->facts);
  vec_free(&cut->debts);
  vec_free(&cut->cells);
}
