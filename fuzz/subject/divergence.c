// Where a wrong value begins. The earliest wrong value that has a counterpart is found first. From there both sides are
// followed back, for as long as they apply the same operation to an operand that is wrong already.
#include "fuzz/subject/witness.h"

enum { MAX_PATCHES = 24 }; // each costs a run

typedef VEC(Rewrite) Rewrites;

static void add_operands(const Witness *w, Rewrites *by_value, Value old, Value new) {
  const Function *source = w->functions[SOURCE], *target = w->functions[TARGET];
  if (ir_op(source, old) != ir_op(target, new) || ir_operand_count(source, old) != ir_operand_count(target, new))
    return;
  for (uint32_t i = 0; i < ir_operand_count(target, new); i++) {
    Rewrite operand = {ir_operand(source, old, i), ir_operand(target, new, i)};
    if (witness_differs(w, operand))
      vec_push(by_value, operand);
  }
}

// In the order of the target's run, and last what its effects are given.
static Rewrites wrong_values(const Witness *w) {
  const Function *target = w->functions[TARGET];
  const Run *run = witness_run(w, TARGET);
  const Value *in_source = w->counterparts.in_source;
  Rewrites wrong = {0};
  Map times = {0}, judged = {0};
  VEC_EACH (step, &run->trace) {
    Rewrite r = {in_source[step->instruction], step->instruction};
    uint32_t nth = map_get(&times, r.to);
    map_put(&times, r.to, nth + 1);
    if (witness_differs_at(w, r, nth) && map_add(&judged, r.to) && witness_differs(w, r))
      vec_push(&wrong, r);
  }
  map_free(&times);
  map_free(&judged);
  VEC_EACH (block, &target->blocks)
    IR_EACH_INSTRUCTION (v, target, *block)
      if (in_source[v] && !ir_is_pure(target, v) && ir_op(target, v) != OP_PHI && ir_op(target, v) != OP_RET)
        add_operands(w, &wrong, in_source[v], v);
  if (ir_op(target, run->at) == OP_RET)
    add_operands(w, &wrong, witness_run(w, SOURCE)->at, run->at);
  return wrong;
}

// Where poison ends the run, other poison is beside the point, though removing it may change the run's path.
static void keep_fatal_poison(const Witness *w, Rewrites *wrong) {
  const Function *target = w->functions[TARGET];
  IdList users = {0};
  Map fatal = {0};
  vec_push(&users, witness_run(w, TARGET)->at);
  while (users.count) {
    Value user = vec_pop(&users);
    for (uint32_t i = 0; i < ir_operand_count(target, user); i++)
      if (witness_is_poison(w, TARGET, ir_operand(target, user, i)) && map_add(&fatal, ir_operand(target, user, i)))
        vec_push(&users, ir_operand(target, user, i));
  }
  uint32_t kept = 0;
  VEC_EACH (r, wrong)
    if (map_get(&fatal, r->to))
      wrong->items[kept++] = *r;
  wrong->count = kept ? kept : wrong->count;
  map_free(&fatal);
  vec_free(&users);
}

static bool is_cured_by_copying(const Witness *w, Rewrite wrong, Side into, bool sign_extends) {
  Side from = into == SOURCE ? TARGET : SOURCE;
  const Value values[] = {wrong.from, wrong.to};
  Scalar copied = witness_scalar(w, from, values[from]);
  Function *patched = function_clone(w->functions[into]);
  Type type = ir_type(patched, values[into]);
  Bits bits = sign_extends ? (Bits)bits_signed(copied.bits, ir_bits(w->functions[from], values[from])) : copied.bits;
  ir_replace_uses(patched, values[into], ir_int(patched, type, bits & bits_mask(type.bits)));
  bool is_cured = !copied.poison && !witness_survives(w, into, patched);
  function_free(patched);
  return is_cured;
}

// A pass may keep a name for another value, or change bits that nobody reads. So a difference counts only if the
// failure goes once one side is given the other's value. Giving it to the source allows for later rewrites that rely on
// the wrong value. Where no constant can stand for the value, the difference is taken to count.
static bool matters(const Witness *w, Rewrite wrong) {
  if (!type_is_scalar_int(ir_type(w->functions[TARGET], wrong.to)) || w->steps[TARGET].items[wrong.to].count != 1 ||
      w->steps[SOURCE].items[wrong.from].count != 1)
    return true;
  return is_cured_by_copying(w, wrong, TARGET, false) || is_cured_by_copying(w, wrong, TARGET, true) ||
         is_cured_by_copying(w, wrong, SOURCE, false);
}

static bool is_same_operation(const Witness *w, Rewrite r) {
  const Function *source = w->functions[SOURCE], *target = w->functions[TARGET];
  const Operation *old = ir_operation(source, r.from), *new = ir_operation(target, r.to);
  return ir_is_placed(source, r.from) && ir_is_placed(target, r.to) && old->op == new->op &&
         old->variant == new->variant && old->detail == new->detail && old->op != OP_PHI &&
         ir_operand_count(source, r.from) == ir_operand_count(target, r.to);
}

// The first wrong operand, provided that the operands pair up. With `swapped`, the first two pair crosswise.
static bool pair_operands(const Witness *w, Rewrite r, bool swapped, Rewrite *first, unsigned *wrong) {
  const Function *source = w->functions[SOURCE], *target = w->functions[TARGET];
  *wrong = 0;
  for (uint32_t i = 0; i < ir_operand_count(target, r.to); i++) {
    Rewrite operand = {ir_operand(source, r.from, i), ir_operand(target, r.to, swapped ? 1 - i : i)};
    if (!witness_differs(w, operand))
      continue;
    // Another constant, or another value that was there before, is a change to this very instruction.
    if (!ir_is_placed(target, operand.to) || ir_is_constant(source, operand.from))
      return false;
    if (!(*wrong)++)
      *first = operand;
  }
  return true;
}

static Rewrite wrong_operand(const Witness *w, Rewrite r) {
  Rewrite straight = {0}, crossed = {0};
  unsigned wrong, wrong_crossed;
  bool pairs = pair_operands(w, r, false, &straight, &wrong);
  if (opcode_table[ir_op(w->functions[TARGET], r.to)].commutes && pair_operands(w, r, true, &crossed, &wrong_crossed) &&
      (!pairs || wrong_crossed < wrong))
    return crossed;
  return pairs ? straight : (Rewrite){0};
}

// A load from the right address may read what was stored wrongly.
static Rewrite wrong_store(const Witness *w) {
  Rewrites wrong = {0};
  for (Value v = 1; v < w->functions[TARGET]->nodes.count; v++)
    if (w->counterparts.in_source[v] && ir_op(w->functions[TARGET], v) == OP_STORE)
      add_operands(w, &wrong, w->counterparts.in_source[v], v);
  Rewrite first = wrong.count ? wrong.items[0] : (Rewrite){0};
  vec_free(&wrong);
  return first;
}

static Rewrite step_back(const Witness *w, Rewrite r) {
  Rewrite kept = {r.from, w->counterparts.in_target[r.from]};
  if (kept.to != r.to && ir_op(w->functions[TARGET], r.to) != OP_PHI && witness_agrees(w, kept))
    return (Rewrite){0}; // the target has the right value too, and uses another
  if (is_same_operation(w, r) && ir_op(w->functions[TARGET], r.to) == OP_LOAD && !wrong_operand(w, r).to)
    return wrong_store(w);
  // The steps of an address are regrouped freely, so that a step and its like need not mean the same.
  bool is_regrouped = ir_op(w->functions[TARGET], r.to) == OP_GEP && w->counterparts.in_source[r.to] != r.from;
  if (is_same_operation(w, r) && !is_regrouped && ir_op(w->functions[TARGET], r.to) != OP_SELECT)
    return wrong_operand(w, r);
  Rewrite chosen = r;
  bool both_select = is_same_operation(w, r) && !is_regrouped;
  if (both_select) {
    Rewrite condition = {ir_operand(w->functions[SOURCE], r.from, 0), ir_operand(w->functions[TARGET], r.to, 0)};
    if (witness_differs(w, condition))
      return condition;
  }
  if ((both_select || ir_op(w->functions[SOURCE], r.from) == OP_PHI) && witness_chosen(w, SOURCE, r.from))
    chosen.from = witness_chosen(w, SOURCE, r.from);
  if ((both_select || ir_op(w->functions[TARGET], r.to) == OP_PHI) && witness_chosen(w, TARGET, r.to))
    chosen.to = witness_chosen(w, TARGET, r.to);
  // Two values that are each right, but are not each other's, show that the choice itself is wrong.
  Value own = w->counterparts.in_source[chosen.to];
  bool is_wrong_choice = own && own != chosen.from && chosen.to != r.to && chosen.from != r.from;
  return !is_wrong_choice && witness_differs(w, chosen) ? chosen : (Rewrite){0};
}

Rewrite witness_divergence(Witness *w) {
  Rewrites wrong = wrong_values(w);
  if (w->blames_flags)
    keep_fatal_poison(w, &wrong);
  Rewrite found = wrong.count ? wrong.items[0] : (Rewrite){0};
  for (uint32_t i = 0; i < MIN(wrong.count, MAX_PATCHES); i++) {
    if (!matters(w, wrong.items[i]))
      continue;
    found = wrong.items[i];
    break;
  }
  uint32_t nth = 0, times = w->steps[TARGET].items[found.to].count;
  while (nth < times && !witness_differs_at(w, found, nth))
    nth++;
  if (nth < times)
    witness_rewind(w, found, nth);
  Map seen = {0};
  for (Rewrite next = found; next.to && map_add(&seen, key_pair(next.from, next.to)); next = step_back(w, found))
    found = next;
  map_free(&seen);
  vec_free(&wrong);
  return found;
}
