// SAT sweeping. Where the two sides compute an address or a stored value in two ways, the solver must find that out
// again for every pair of bytes that might meet. Proved once and merged, it leaves the two memories the same terms.
#include "smt/check/sweep.h"

enum { MAX_CANDIDATES = 3 }; // for each of the target's terms

// One side's terms that the other does not have, in order.
static IdList unshared(const IdList *own, const IdList *other) {
  IdList rest = {0};
  Map seen = {0};
  VEC_EACH (t, other)
    map_add(&seen, *t);
  VEC_EACH (t, own)
    if (map_add(&seen, *t))
      vec_push(&rest, *t);
  map_free(&seen);
  return rest;
}

// Each equation holds wherever the source is defined, whatever either side chooses. A violation says that it is, so
// the formula means what it did.
void sweep_refinement(Ladder *ladder, Refinement *r) {
  Terms *terms = &ladder->terms;
  if (!r->ub_excuses_all)
    return;
  IdList ours = unshared(&r->sides[SOURCE].accessed, &r->sides[TARGET].accessed),
         theirs = unshared(&r->sides[TARGET].accessed, &r->sides[SOURCE].accessed);
  Term defined = term_not(terms, r->sides[SOURCE].ub), premise = term_and(terms, r->given, defined);
  Map merged = {0};
  uint32_t next = 0;
  VEC_EACH (t, &theirs) {
    for (uint32_t i = next; i < MIN(ours.count, next + MAX_CANDIDATES) && ladder_can_speculate(ladder); i++) {
      if (term_bits(terms, ours.items[i]) != term_bits(terms, *t) || term_is_constant(terms, *t) ||
          !ladder_prove(ladder, premise, term_equal(terms, ours.items[i], *t), EFFORT_BRIEF))
        continue;
      map_put(&merged, *t, ours.items[i]);
      next = i + 1;
      break;
    }
  }
  if (merged.count) {
    r->violation = term_and(terms, defined, term_substitute(terms, r->violation, &merged));
    r->invented_store = term_and(terms, defined, term_substitute(terms, r->invented_store, &merged));
  }
  map_free(&merged);
  vec_free(&ours);
  vec_free(&theirs);
}
