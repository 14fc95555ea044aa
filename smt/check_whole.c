// Deciding a pair from the encoding of both functions whole.
#include "smt/check.h"

#include "smt/encode/function.h"
#include "smt/promises.h"

enum { CHOICE_BUDGET_SHARE = 4, ABSTRACT_BUDGET_SHARE = 20, DEFINED_RUNS = 300, REPLAY_STEPS = 10000 };

static bool source_chooses(const Refinement *r) { return term_node(r->encoder.terms, r->violation)->has_source_choice; }

static Query whole_query(const Checker *checker, bool all_source_choices) {
  return (Query){.budget = checker->options.budget / (all_source_choices ? CHOICE_BUDGET_SHARE : 1),
                 .all_source_choices = all_source_choices,
                 .retry_fresh = !checker->options.terse};
}

static SolverAnswer find_violation(Checker *checker, Refinement *r, Purpose purpose) {
  Ladder *ladder = &checker->ladder;
  Terms *terms = &ladder->terms;
  if (purpose == TO_PROVE) {
    Term mirrored = refinement_with_mirrored_choices(r);
    Query abstract = {.budget = checker->options.budget / ABSTRACT_BUDGET_SHARE, .abstract_arithmetic = true};
    if (mirrored == TERM_FALSE)
      return SOLVER_UNSAT;
    mirrored = term_and(terms, r->given, mirrored);
    if (!ladder->paranoid && term_has_hard_arithmetic(terms, mirrored) &&
        ladder_ask(ladder, mirrored, abstract) == SOLVER_UNSAT)
      return SOLVER_UNSAT;
    SolverAnswer answer = ladder_ask(ladder, mirrored, whole_query(checker, false));
    if (answer != SOLVER_SAT || !source_chooses(r))
      return answer;
  }
  return ladder_ask(ladder, term_and(terms, r->given, r->violation), whole_query(checker, source_chooses(r)));
}

// The scenario has been begun, and takes from the model what it does not know.
static bool replay_model(Checker *checker, const Refinement *r) {
  Replay *replay = &checker->replay;
  Oracle model = solver_model(checker->ladder.solver);
  replay->scenario.oracle = model;
  replay->favourites.count = 0;
  VEC_EACH (choice, &r->sides[TARGET].choices) {
    const TermNode *symbol = term_node(r->encoder.terms, *choice);
    vec_push(&replay->favourites,
             model.answer(model.state,
                          &(Question){.kind = ASK_TARGET_CHOICE, .index = symbol_index(symbol), .bits = symbol->bits}));
  }
  return replay_confirm(replay);
}

static Outcome refute(Checker *checker, const World *world, unsigned iterations) {
  Refinement r;
  encode_refinement(&r, &checker->ladder.terms, world, TO_REFUTE, iterations);
  SolverAnswer answer = refinement_unsupported(&r) ? SOLVER_UNKNOWN : find_violation(checker, &r, TO_REFUTE);
  scenario_begin(&checker->replay.scenario, world, (Oracle){0});
  bool replayed = answer == SOLVER_SAT && replay_model(checker, &r);
  // The solver has excluded the source's other choices only as far as the encoding is exact.
  const char *doubt = answer != SOLVER_SAT                               ? NULL
                      : replayed && checker->replay.difference.by_choice ? r.sides[SOURCE].unfaithful
                                                                         : checker->replay.difference.doubt;
  refinement_free(&r);
  if (replayed && !doubt)
    return outcome_from_replay(checker, RUNG_EXACT_Z3);
  if (answer == SOLVER_UNKNOWN)
    return outcome_of(VERDICT_UNKNOWN, REASON_NONE, "the solver's budget ran out");
  return outcome_of(VERDICT_UNKNOWN, REASON_NONE, "the only counterexample found rests on %s",
                    doubt ? doubt : "something that is not modelled");
}

static bool always_finishes(Checker *checker, const Refinement *r) {
  Terms *terms = &checker->ladder.terms;
  Term goes_on = term_and(terms, term_not(terms, r->sides[SOURCE].ub),
                          term_or(terms, r->sides[SOURCE].unfinished, r->sides[TARGET].unfinished));
  // Were the source only undefined by a choice, another choice could leave it looping.
  if (term_node(terms, goes_on)->has_source_choice)
    goes_on = term_or(terms, r->sides[SOURCE].unfinished, r->sides[TARGET].unfinished);
  return goes_on == TERM_FALSE ||
         ladder_ask(&checker->ladder, term_and(terms, r->given, goes_on),
                    (Query){.budget = checker->options.budget / ABSTRACT_BUDGET_SHARE}) == SOLVER_UNSAT;
}

static const char *obstacle_to_proof(const World *world, const Refinement *r) {
  if (!header_promises_kept(world))
    return "the target has an attribute that the source lacks, and that is not modelled";
  if (promises_need_lockstep(world))
    return "an attribute or metadata that is not modelled governs code that has changed";
  return r->sides[SOURCE].inexact ? r->sides[SOURCE].inexact : r->sides[TARGET].inexact;
}

static Outcome check_unrolled(Checker *checker, const World *world, unsigned iterations) {
  Refinement r;
  encode_refinement(&r, &checker->ladder.terms, world, TO_PROVE, iterations);
  const char *unsupported = refinement_unsupported(&r), *obstacle = obstacle_to_proof(world, &r);
  SolverAnswer answer = unsupported ? SOLVER_UNKNOWN : find_violation(checker, &r, TO_PROVE);
  bool finishes = answer == SOLVER_UNSAT && always_finishes(checker, &r);
  refinement_free(&r);
  if (unsupported)
    return outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "%s", unsupported);
  if (answer == SOLVER_SAT)
    return refute(checker, world, iterations);
  if (answer == SOLVER_UNKNOWN)
    return outcome_of(VERDICT_UNKNOWN, REASON_NONE, "the solver's budget ran out");
  if (!finishes)
    return outcome_of(VERDICT_BOUNDED, REASON_NONE, "no counterexample within %u loop iteration%s", iterations,
                      iterations == 1 ? "" : "s");
  return obstacle ? outcome_of(VERDICT_UNKNOWN, REASON_NONE, "no counterexample, but no proof: %s", obstacle)
                  : (Outcome){.rung = checker->ladder.highest};
}

Outcome check_by_encoding(Checker *checker, World *world) {
  world_match_locals(world);
  checker->replay.steps += (uint64_t)checker->options.iterations * world->functions[SOURCE]->nodes.count + REPLAY_STEPS;
  // Short unrollings find most faults, and leave a bound to state if a longer one is too much.
  Outcome outcome = check_unrolled(checker, world, 1);
  for (unsigned iterations = 1; outcome.verdict == VERDICT_BOUNDED && iterations < checker->options.iterations;) {
    iterations = MIN(2 * iterations, checker->options.iterations);
    Outcome deeper = check_unrolled(checker, world, iterations);
    bool gave_up =
        deeper.verdict == VERDICT_UNSUPPORTED || (deeper.verdict == VERDICT_UNKNOWN && strstr(deeper.detail, "budget"));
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
  run_function(run, &replay->scenario, SOURCE, 2 * (uint64_t)replay->scenario.world->functions[SOURCE]->nodes.count);
  return run->end != RUN_UNDEFINED;
}

bool check_always_undefined(Checker *checker, const Function *f) {
  World world;
  Error error;
  bool undefined = world_build(&world, f, f, &error);
  if (undefined)
    world_match_locals(&world);
  undefined = undefined && !replay_walk(&checker->replay, &world, DEFINED_RUNS, may_be_defined);
  if (undefined) {
    Encoder e = {0};
    Behaviour b;
    Terms *terms = &checker->ladder.terms;
    encoder_begin(&e, terms, &world);
    encode_function(&b, &e, SOURCE, TO_SHOW_UNDEFINED, 1);
    Term given = encode_layout(&e);
    undefined = !b.unsupported && !term_node(terms, given)->has_undef &&
                ladder_prove(&checker->ladder, given, b.ub, EFFORT_BRIEF);
    behaviour_free(&b);
    encoder_free(&e);
  }
  world_free(&world);
  return undefined;
}

bool check_print_smt(Checker *checker, Buffer *out, const Function *source, const Function *target, Error *error) {
  World world;
  Refinement r = {0};
  bool encoded = world_build(&world, source, target, error);
  if (encoded) {
    world_match_locals(&world);
    encode_refinement(&r, &checker->ladder.terms, &world, TO_PROVE, checker->options.iterations);
    encoded = !refinement_unsupported(&r) || fail(error, "%s", refinement_unsupported(&r));
  }
  if (encoded) {
    const char *obstacle = obstacle_to_proof(&world, &r);
    if (obstacle)
      buffer_printf(out, "; not exact: %s\n", obstacle);
    if (r.sides[SOURCE].unfinished != TERM_FALSE || r.sides[TARGET].unfinished != TERM_FALSE)
      buffer_printf(out, "; covers %u loop iterations\n", checker->options.iterations);
    solver_print(checker->ladder.solver, out, r.encoder.terms, term_and(r.encoder.terms, r.given, r.violation),
                 whole_query(checker, source_chooses(&r)));
  }
  refinement_free(&r);
  world_free(&world);
  return encoded;
}
