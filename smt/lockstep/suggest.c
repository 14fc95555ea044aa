// Inputs from a step of an induction that fails. The state there is in closed form over the arguments and the counts of
// trips, so a model of it with modest counts is often an input that a run can follow to the fault.
#include "smt/lockstep/simulation.h"

enum { MAX_SUGGESTIONS = 3, MAX_SUGGESTED_TRIPS = 1 << 14, MAX_SUGGESTING_FACTS = 40 };

static IdList reachable_facts(Simulation *s, const Path *path) {
  IdList facts = {0};
  VEC_EACH (ghost, &path->ghosts)
    if (ghost_is_count(ghost->key))
      vec_push(&facts, expr_compare(s->exprs, CMP_ULE, ghost->expr,
                                    expr_int(s->exprs, expr_type(s->exprs, ghost->expr), MAX_SUGGESTED_TRIPS)));
  for (uint32_t i = path->facts.count; i-- && facts.count && facts.count < MAX_SUGGESTING_FACTS;)
    if (!expr_node(s->exprs, path->facts.items[i])->has_bounds)
      vec_push(&facts, path->facts.items[i]);
  return facts;
}

void suggest_inputs(Simulation *s, const Path *path) {
  uint32_t count = side_function(s, SOURCE)->arguments.count;
  Suggestions *suggestions = &s->impasse->suggestions;
  IdList facts = reachable_facts(s, path);
  for (unsigned i = 0; facts.count && i < MIN(s->doubt_count, MAX_DOUBTED_GOALS); i++) {
    uint32_t first = suggestions->count;
    if (first >= MAX_SUGGESTIONS * count || !ladder_can_speculate(s->refiner->ladder))
      break;
    Goal goal = s->doubts[i];
    goal.facts = facts.items;
    goal.fact_count = facts.count;
    vec_extend(suggestions, first + count);
    if (!cone_refute(s->refiner, &goal, s->last_argument + 1 - count, count, suggestions->items + first))
      suggestions->count = first;
  }
  vec_free(&facts);
}
