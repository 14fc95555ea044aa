#include "smt/widths/prove.h"

#include "smt/model/pairs.h"
#include "smt/widths/encoder.h"
#include "smt/widths/script.h"

enum { BUDGET_SHARE = 30, MAX_TOKENS = 4000 };

// Few lemmas come first: Z3 soon finds a model if they are not enough, while many may use up the budget.
static const unsigned attempts[] = {0,
                                    USE_CONGRUENCE,
                                    USE_BITS,
                                    USE_CONGRUENCE | USE_PAIRS,
                                    USE_PAIRS,
                                    USE_BITS | USE_PAIRS,
                                    USE_BITS | USE_CONGRUENCE | USE_PAIRS};

typedef struct {
  IntPair pair;
  Checker *checker;
  WidthProof *proof;
  IntTerm known; // what has been proved so far
} Prover;

static void note_obstacle(WidthProof *proof, const char *obstacle) {
  free(proof->obstacle);
  proof->obstacle = copy_string(obstacle);
}

static SolverAnswer attempt(Prover *p, IntTerm formula, unsigned uses) {
  char *script = script_for(&p->pair.f, formula, &p->pair.widths, uses);
  StringList letters = {0};
  for (const char *name = p->pair.generic->names; *name; name++)
    vec_push(&letters, format_string("t%u", p->pair.letters[*name - 'A']));
  SolverAnswer answer = solver_check_script(p->checker->ladder.solver, script,
                                            p->checker->options.budget / BUDGET_SHARE, &letters, p->proof->hint);
  if (answer == SOLVER_UNSAT)
    vec_push(&p->proof->scripts, script);
  else
    free(script);
  string_list_free(&letters);
  return answer;
}

// Some letter is wider than those that are tried as a matter of course, and none is too wide to try.
static IntTerm widths_are_unusual(Prover *p) {
  Formulas *f = &p->pair.f;
  IntTerm some = int_truth(f, false), all = int_truth(f, true);
  for (const char *name = p->pair.generic->names; *name; name++) {
    IntTerm letter = p->pair.letters[*name - 'A'], is_below_most = int_less(f, letter, int_numeral(f, MAX_BITS));
    some = int_or(f, some, int_and(f, int_less(f, int_numeral(f, MAX_LISTED_BITS), letter), is_below_most));
    all = int_and(f, all, int_at_most(f, letter, int_numeral(f, MAX_BITS)));
  }
  return int_and(f, some, all);
}

static bool is_impossible(Prover *p, IntTerm failure, const char *claim) {
  Formulas *f = &p->pair.f;
  IntTerm formula = int_and(f, int_and(f, p->pair.given, p->known), failure);
  SolverAnswer answer = int_op(f, formula) == INT_FALSE ? SOLVER_UNSAT : SOLVER_UNKNOWN;
  for (size_t i = 0; i < COUNT_OF(attempts) && answer != SOLVER_UNSAT; i++)
    answer = attempt(p, formula, attempts[i]);
  if (answer == SOLVER_UNSAT)
    return true;
  attempt(p, int_and(f, formula, widths_are_unusual(p)), 0); // for the hint alone
  char *obstacle = format_string(answer == SOLVER_SAT ? "the lemmas do not show that %s"
                                                      : "Z3 does not decide within its budget whether %s",
                                 claim);
  note_obstacle(p->proof, obstacle);
  free(obstacle);
  return false;
}

static bool are_alike(const IntEvent *a, const IntEvent *b) {
  bool alike = tokens_equal(a->what, b->what) && a->alignment == b->alignment &&
               a->operands.count == b->operands.count && a->extensions.count == b->extensions.count;
  for (uint32_t i = 0; alike && i < a->extensions.count; i++)
    alike = a->extensions.items[i] == b->extensions.items[i];
  for (uint32_t i = 0; alike && i < a->operands.count; i++) {
    IntType x = a->operands.items[i].type, y = b->operands.items[i].type;
    alike = x.kind == y.kind && x.lanes == y.lanes && x.width == y.width;
  }
  return alike;
}

// An event may never return, so only what is undefined before it can excuse a difference in it.
static bool refines_event(Prover *p, const IntEvent *source, const IntEvent *target) {
  Formulas *f = &p->pair.f;
  IntTerm defined = int_not(f, source->undefined_before), happens = int_and(f, defined, source->reached),
          strays = int_ite(f, source->reached, int_not(f, target->reached), target->reached);
  bool refines = is_impossible(p, int_and(f, defined, target->undefined_before), "the target adds no UB") &&
                 (source->reached == target->reached ||
                  is_impossible(p, int_and(f, defined, strays), "both sides make the same loads, stores and calls"));
  for (uint32_t i = 0; i < source->operands.count; i++) {
    for (unsigned lane = 0; refines && lane < source->operands.items[i].type.lanes; lane++) {
      IntLane a = source->operands.items[i].lanes[lane], b = target->operands.items[i].lanes[lane];
      IntTerm matters = int_and(f, happens, int_not(f, a.poison));
      refines =
          (a.poison == b.poison || is_impossible(p, int_and(f, matters, b.poison), "the target adds no poison")) &&
          is_impossible(p, int_and(f, int_and(f, matters, int_not(f, b.poison)), int_differ(f, a.value, b.value)),
                        "the values are equal");
    }
  }
  return refines;
}

static bool refines(Prover *p, const IntBehaviour *source, const IntBehaviour *target) {
  bool holds = source->events.count == target->events.count;
  for (uint32_t i = 0; holds && i < source->events.count; i++)
    holds = are_alike(&source->events.items[i], &target->events.items[i]);
  if (p->pair.obstacle || !holds) {
    note_obstacle(p->proof,
                  p->pair.obstacle
                      ? p->pair.obstacle
                      : "the two sides do not make the same loads, stores and calls, or differ in a type or in ABI");
    return false;
  }
  holds = is_impossible(p, int_not(&p->pair.f, p->pair.valid), "the IR is valid wherever the constraint holds");
  p->known = p->pair.valid;
  for (uint32_t i = 0; holds && i < source->events.count; i++)
    holds = refines_event(p, &source->events.items[i], &target->events.items[i]);
  return holds;
}

static bool prove_one_way(WidthProof *proof, Checker *checker, const Generic *generic, const Items *items,
                          const Item *source, const Item *target) {
  bool proved = false, chooses = true;
  for (IntChoice choice = CHOOSE_AS_FROZEN; choice <= CHOOSE_AS_RETURNED && chooses && !proved; choice++) {
    Prover p = {.checker = checker, .proof = proof};
    IntBehaviour before = {0}, after = {0};
    uint32_t earlier = proof->scripts.count;
    int_pair_begin(&p.pair, generic, items);
    p.known = int_truth(&p.pair.f, true);
    int_encode(&p.pair, target, NULL, CHOOSE_FREELY, &after);
    if (!p.pair.obstacle)
      int_encode(&p.pair, source, &after, choice, &before);
    proved = refines(&p, &before, &after);
    while (!proved && proof->scripts.count > earlier)
      free(vec_pop(&proof->scripts));
    chooses = before.frozen.count;
    int_behaviour_free(&before);
    int_behaviour_free(&after);
    int_pair_free(&p.pair);
  }
  return proved;
}

WidthProof prove_every_width(const Rule *rule, Checker *checker) {
  WidthProof proof = {0};
  Items items = {0};
  char *partner = pair_partner_name(rule->name);
  REQUIRE(items_parse(&items, &rule->generic, &(Error){0}));
  const Item *source = item_defining(&items, rule->name), *target = item_defining(&items, partner);
  if (!rule->generic.letters)
    note_obstacle(&proof, "it has no symbolic width");
  else if (checker->options.undef_inputs)
    note_obstacle(&proof, "undef arguments are not modelled at symbolic widths");
  else if ((source->end - source->first) + (target->end - target->first) > MAX_TOKENS)
    note_obstacle(&proof, "it is too long");
  else
    proof.proved =
        prove_one_way(&proof, checker, &rule->generic, &items, source, target) &&
        (!checker->options.equivalent || prove_one_way(&proof, checker, &rule->generic, &items, target, source));
  if (proof.proved) {
    free(proof.obstacle);
    proof = (WidthProof){.proved = true, .scripts = proof.scripts};
  }
  free(partner);
  vec_free(&items);
  return proof;
}

void width_proof_add_hint(const WidthProof *proof, const Generic *generic, WidthsList *list) {
  Widths hint = {0};
  for (size_t i = 0; generic->names[i]; i++) {
    if (!proof->hint[i] || proof->hint[i] > MAX_BITS)
      return;
    hint.of[i] = (uint8_t)proof->hint[i];
  }
  if (generic_allows(generic, hint))
    widths_add_once(list, hint);
}

void width_proof_free(WidthProof *proof) {
  free(proof->obstacle);
  string_list_free(&proof->scripts);
}
