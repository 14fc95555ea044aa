// Deciding a pair from the encoding of both functions whole.
#include "smt/check/check.h"

#include "smt/check/sweep.h"
#include "smt/model/attributes.h"
#include "smt/term/falsify.h"

enum {
  CHOICE_BUDGET_SHARE = 4,
  ABSTRACT_BUDGET_SHARE = 20,
  FLOAT_BUDGET_SHARE = 3,
  NOTE_BUDGET_SHARE = 200,
  DEFINED_RUNS = 60,
  REPLAY_STEPS = 10000
};

static Outcome out_of_budget(void) {
  Outcome outcome = outcome_of(VERDICT_UNKNOWN, REASON_NONE, "the solver's budget ran out");
  outcome.out_of_budget = true;
  return outcome;
}

static bool source_chooses(const Refinement *r) { return term_node(r->encoder.terms, r->violation)->has_source_choice; }

static Query whole_query(const Checker *checker, bool all_source_choices) {
  return (Query){.budget = checker->options.budget / (all_source_choices ? CHOICE_BUDGET_SHARE : 1),
                 .all_source_choices = all_source_choices,
                 .retry_fresh = !checker->options.terse};
}

static bool is_abstractly_false(Checker *checker, Term formula) {
  Ladder *ladder = &checker->ladder;
  // On floats it is mostly the only hope.
  unsigned share = term_has_floats(&ladder->terms, formula) ? FLOAT_BUDGET_SHARE : ABSTRACT_BUDGET_SHARE;
  Query abstract = {.budget = checker->options.budget / share, .abstract_arithmetic = true};
  return !ladder->paranoid && term_has_hard_arithmetic(&ladder->terms, formula) &&
         ladder_ask(ladder, formula, abstract) == SOLVER_UNSAT;
}

// The source may choose as it likes, so it is a proof if no input is a violation under all of a few ways of choosing.
static Term under_all_tactics(Refinement *r, Term first) {
  for (Tactic tactic = 0; source_chooses(r) && tactic < TACTIC_COUNT; tactic++)
    first = tactic == TACTIC_MATCH ? first : term_and(r->encoder.terms, first, violation_under(r, tactic));
  return first;
}

static Term under_first_tactic(Refinement *r) {
  return term_and(r->encoder.terms, r->given, violation_under(r, TACTIC_MATCH));
}

// Z3 would spend the budget on taking it in.
static bool is_too_large(const Checker *checker, Term formula) {
  enum { BUDGET_PER_TERM = 700, TERMS_ALWAYS_TRIED = 5000 };
  return term_size(&checker->ladder.terms, formula) >
         MAX(checker->options.budget / BUDGET_PER_TERM, TERMS_ALWAYS_TRIED);
}

static SolverAnswer ask_under_tactics(Checker *checker, Refinement *r) {
  Terms *terms = r->encoder.terms;
  Term first = under_first_tactic(r), all = under_all_tactics(r, first);
  if (is_too_large(checker, first))
    return SOLVER_UNKNOWN;
  if (r->sides[SOURCE].purpose == TO_PROVE && is_abstractly_false(checker, all))
    return SOLVER_UNSAT;
  // Each way of choosing has its own copy of the circuits.
  SolverAnswer answer = SOLVER_SAT;
  if (first != all && term_has_hard_arithmetic(terms, all))
    answer = ladder_ask(&checker->ladder, first, whole_query(checker, false));
  return answer == SOLVER_SAT ? ladder_ask(&checker->ladder, all, whole_query(checker, false)) : answer;
}

static SolverAnswer ask_for_every_choice(Checker *checker, const Refinement *r) {
  return ladder_ask(&checker->ladder, term_and(r->encoder.terms, r->given, r->violation),
                    whole_query(checker, source_chooses(r)));
}

static bool replay_model(Checker *checker, const Refinement *r) {
  Replay *replay = &checker->replay;
  Oracle solution = solver_model(checker->ladder.solver);
  model_begin(&replay->model, r->encoder.context, solution);
  replay->favourites.count = 0;
  VEC_EACH (choice, &r->sides[TARGET].choices) {
    const TermNode *symbol = term_node(r->encoder.terms, *choice);
    vec_push(&replay->favourites, solution.answer(solution.state, &(InputSymbol){.kind = SYMBOL_TARGET_CHOICE,
                                                                                 .index = symbol_index(symbol),
                                                                                 .bits = symbol->bits}));
  }
  return replay_confirm(replay);
}

// The encoding for a proof allows calls, opaque operations and attributes more than a run can show.
static Obstacle why_not_replayed(const Checker *checker, const Refinement *r, SolverAnswer answer) {
  for (Side side = SOURCE; side <= TARGET; side++) {
    const Run *run = &checker->replay.runs[side];
    if (answer == SOLVER_SAT && run->end > RUN_UNDEFINED)
      return (Obstacle){run->problem, run->f, run->at, NULL};
    if (r->sides[side].refutation_approximation.what)
      return r->sides[side].refutation_approximation;
  }
  const Behaviour *source = &r->sides[SOURCE];
  if (source->events.count)
    return (Obstacle){"what a callee or another thread may do", r->encoder.context->functions[SOURCE],
                      source->events.items[0].instruction, NULL};
  return (Obstacle){.what = r->encoder.objects.count ? "where objects lie, or which of them a pointer reaches"
                                                     : "a choice that no run could be made to repeat"};
}

static Outcome refute(Checker *checker, const PairContext *context, unsigned iterations, bool every_choice) {
  Refinement r;
  encode_refinement(&r, &checker->ladder.terms, context, TO_REFUTE, iterations);
  SolverAnswer answer = refinement_unsupported(&r) ? SOLVER_UNKNOWN : ask_under_tactics(checker, &r);
  bool replayed = answer == SOLVER_SAT && replay_model(checker, &r);
  // Only a violation under every way of choosing refutes, which the interpreter can show only where there are few.
  if (answer == SOLVER_SAT && source_chooses(&r) && (!replayed || checker->replay.difference.by_choice)) {
    answer = every_choice ? ask_for_every_choice(checker, &r) : SOLVER_UNKNOWN;
    replayed = answer == SOLVER_SAT && replay_model(checker, &r);
  }
  // The solver has excluded the source's other choices only as far as the encoding is exact.
  Obstacle approximation = answer == SOLVER_SAT ? checker->replay.difference.approximation : (Obstacle){0};
  if (replayed && checker->replay.difference.by_choice)
    approximation = r.sides[SOURCE].refutation_approximation;
  if (!replayed && !approximation.what)
    approximation = why_not_replayed(checker, &r, answer);
  refinement_free(&r);
  if (replayed && !approximation.what)
    return outcome_from_replay(checker, RUNG_EXACT_Z3);
  if (answer == SOLVER_UNKNOWN)
    return out_of_budget();
  return outcome_obstructed(VERDICT_UNKNOWN, "the only counterexample found rests on ", approximation);
}

// An unrolling is the whole function if no defined run is still looping at the bound.
static bool always_finishes(Checker *checker, const Refinement *r) {
  Terms *terms = &checker->ladder.terms;
  Term goes_on = term_and(terms, term_not(terms, r->sides[SOURCE].ub),
                          term_or(terms, r->sides[SOURCE].unfinished, r->sides[TARGET].unfinished));
  // Were the source only undefined by a choice, another choice could leave it looping.
  if (term_node(terms, goes_on)->has_source_choice)
    goes_on = term_or(terms, r->sides[SOURCE].unfinished, r->sides[TARGET].unfinished);
  return ladder_ask(&checker->ladder, term_and(terms, r->given, goes_on),
                    (Query){.budget = checker->options.budget / ABSTRACT_BUDGET_SHARE}) == SOLVER_UNSAT;
}

static Obstacle obstacle_to_proof(const PairContext *context, const Refinement *r) {
  Obstacle obstacles[] = {attribute_gained(context), attribute_for_lockstep(context),
                          r->sides[SOURCE].proof_approximation};
  for (size_t i = 0; i < COUNT_OF(obstacles); i++)
    if (obstacles[i].what)
      return obstacles[i];
  return r->sides[TARGET].proof_approximation;
}

static bool is_excluded(Checker *checker, const Refinement *r, Term violation) {
  return ladder_ask(&checker->ladder, term_and(r->encoder.terms, r->given, violation), whole_query(checker, false)) ==
         SOLVER_UNSAT;
}

// What the target must not do, although no caller could see it.
static Obstacle unobserved_difference(Checker *checker, Refinement *r) {
  Obstacle why;
  if (!is_excluded(checker, r, r->invented_store))
    return (Obstacle){.what = "the target may store where the source does not, which could race with another thread"};
  Terms *terms = r->encoder.terms;
  if (!is_excluded(checker, r,
                   term_and(terms, term_not(terms, r->sides[SOURCE].ub), r->sides[TARGET].reads_moved_undef)))
    return (Obstacle){.what = "the target loads what a call has stored, which may be undef"};
  return is_excluded(checker, r, governed_violation(r, &why)) ? (Obstacle){0} : why;
}

static Outcome check_unrolled(Checker *checker, const PairContext *context, unsigned iterations) {
  Refinement r;
  encode_refinement(&r, &checker->ladder.terms, context, TO_PROVE, iterations);
  const Behaviour *stopped = &r.sides[r.sides[SOURCE].unsupported ? SOURCE : TARGET];
  if (stopped->unsupported) {
    Outcome outcome = outcome_obstructed(VERDICT_UNSUPPORTED, "", behaviour_obstacle(stopped, stopped->unsupported));
    refinement_free(&r);
    return outcome;
  }
  Obstacle obstacle = obstacle_to_proof(context, &r);
  if (!checker->options.paranoid)
    sweep_refinement(&checker->ladder, &r);
  SolverAnswer answer = ask_under_tactics(checker, &r);
  bool may_be_refuted = answer == SOLVER_SAT;
  if (may_be_refuted && !source_chooses(&r) && replay_model(checker, &r) && !checker->replay.difference.by_choice) {
    refinement_free(&r);
    return outcome_from_replay(checker, RUNG_EXACT_Z3);
  }
  if (may_be_refuted && source_chooses(&r))
    answer = ask_for_every_choice(checker, &r);
  if (answer == SOLVER_UNSAT && !obstacle.what)
    obstacle = unobserved_difference(checker, &r);
  bool finishes = answer == SOLVER_UNSAT && always_finishes(checker, &r);
  refinement_free(&r);
  if (may_be_refuted && answer != SOLVER_UNSAT)
    return refute(checker, context, iterations, answer == SOLVER_SAT);
  if (answer == SOLVER_UNKNOWN)
    return out_of_budget();
  if (!finishes)
    return outcome_undecided(VERDICT_BOUNDED, "a loop that induction does not settle",
                             "no counterexample within %u loop iteration%s", iterations, iterations == 1 ? "" : "s");
  return obstacle.what ? outcome_obstructed(VERDICT_UNKNOWN, "no counterexample, but no proof: ", obstacle)
                       : outcome_proved(checker->ladder.highest);
}

bool proved_abstractly(Checker *checker, PairContext *context) {
  Refinement r;
  context_match_locals(context);
  encode_refinement(&r, &checker->ladder.terms, context, TO_PROVE, 1);
  bool proved = !refinement_unsupported(&r) && !obstacle_to_proof(context, &r).what &&
                r.sides[SOURCE].unfinished == TERM_FALSE && r.sides[TARGET].unfinished == TERM_FALSE &&
                is_abstractly_false(checker, under_all_tactics(&r, under_first_tactic(&r))) &&
                !unobserved_difference(checker, &r).what;
  refinement_free(&r);
  return proved;
}

Outcome check_by_encoding(Checker *checker, PairContext *context) {
  enum { BUDGET_PER_NODE = 1000, NODES_ALWAYS_TRIED = 600 };
  if (context->functions[SOURCE]->nodes.count > MAX(checker->options.budget / BUDGET_PER_NODE, NODES_ALWAYS_TRIED))
    return out_of_budget();
  prepare_runs(checker, context);
  checker->replay.steps +=
      (uint64_t)checker->options.iterations * context->functions[SOURCE]->nodes.count + REPLAY_STEPS;
  // Short unrollings find most faults, and leave a bound to state if a longer one is too much.
  Outcome outcome = check_unrolled(checker, context, 1);
  for (unsigned iterations = 1; outcome.verdict == VERDICT_BOUNDED && iterations < checker->options.iterations;) {
    iterations = MIN(2 * iterations, checker->options.iterations);
    // Building a long unrolling is work that the budget does not count, and a campaign has better uses for the time.
    if (checker->options.terse &&
        (uint64_t)iterations * context->functions[SOURCE]->nodes.count > checker->options.budget / BUDGET_PER_NODE)
      break;
    Outcome deeper = check_unrolled(checker, context, iterations);
    bool gave_up = deeper.verdict == VERDICT_UNSUPPORTED || deeper.out_of_budget;
    outcome_free(gave_up ? &deeper : &outcome);
    if (gave_up)
      break;
    outcome = deeper;
  }
  return outcome;
}

static bool may_be_defined(Replay *replay, uint64_t seed) {
  Run *run = &replay->runs[SOURCE];
  run->choices.state = seed;
  run_function(run, &replay->model, SOURCE, 2 * (uint64_t)replay->model.context->functions[SOURCE]->nodes.count);
  return run->end != RUN_UNDEFINED;
}

bool check_always_undefined(Checker *checker, const Function *f) {
  PairContext context;
  Error error;
  bool undefined = checker_build_context(checker, &context, f, f, &error);
  if (undefined)
    context_match_locals(&context);
  undefined = undefined && !replay_walk(&checker->replay, &context, DEFINED_RUNS, may_be_defined);
  if (undefined) {
    Encoder e = {0};
    Behaviour b;
    Terms *terms = &checker->ladder.terms;
    encoder_begin(&e, terms, &context);
    encode_function(&b, &e, SOURCE, TO_SHOW_UNDEFINED, 1);
    Term given = encode_layout(&e), defined = term_and(terms, given, term_not(terms, b.ub));
    // This is only a note, so it gets little work.
    undefined = !b.unsupported && !term_node(terms, given)->has_undef &&
                (ladder_prove(&checker->ladder, given, b.ub, EFFORT_REWRITE) ||
                 (!formula_is_easily_true(terms, defined) &&
                  ladder_ask(&checker->ladder, defined,
                             (Query){.budget = checker->options.budget / NOTE_BUDGET_SHARE}) == SOLVER_UNSAT));
    behaviour_free(&b);
    encoder_free(&e);
  }
  context_free(&context);
  return undefined;
}

bool check_print_smt(Checker *checker, Buffer *out, const Function *source, const Function *target, Error *error) {
  PairContext context;
  Refinement r = {0};
  bool encoded = checker_build_context(checker, &context, source, target, error);
  if (encoded) {
    context_match_locals(&context);
    encode_refinement(&r, &checker->ladder.terms, &context, TO_PROVE, checker->options.iterations);
    encoded = !refinement_unsupported(&r) || fail(error, "%s", refinement_unsupported(&r));
  }
  if (encoded) {
    const char *obstacle = obstacle_to_proof(&context, &r).what;
    Obstacle governed;
    if (!obstacle && r.sides[TARGET].reads_moved_undef != TERM_FALSE)
      obstacle = "what a call stores may be undef";
    if (!obstacle && governed_violation(&r, &governed) != TERM_FALSE)
      obstacle = governed.what;
    if (obstacle)
      buffer_printf(out, "; not exact: %s\n", obstacle);
    if (r.sides[SOURCE].unfinished != TERM_FALSE || r.sides[TARGET].unfinished != TERM_FALSE)
      buffer_printf(out, "; covers %u loop iterations\n", checker->options.iterations);
    solver_print(checker->ladder.solver, out, r.encoder.terms, term_and(r.encoder.terms, r.given, r.violation),
                 whole_query(checker, source_chooses(&r)));
  }
  refinement_free(&r);
  context_free(&context);
  return encoded;
}
