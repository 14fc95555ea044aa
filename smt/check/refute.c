// Refuting by concrete runs. A run on which the source is defined and the target differs needs no further argument.
#include "smt/check/check.h"

enum { BASE_RUN_STEPS = 200, RUN_STEPS_PER_NODE = 30, RUN_OVERHEAD_IN_NODES = 30, BUDGET_PER_NODE = 3 };

void prepare_runs(Checker *checker, PairContext *context) {
  context_match_locals(context);
  checker->replay.steps = BASE_RUN_STEPS + (uint64_t)RUN_STEPS_PER_NODE * context->functions[SOURCE]->nodes.count;
}

bool refuted_by_running(Checker *checker, PairContext *context, bool at_length) {
  static const struct {
    unsigned nodes_executed, min_runs;
  } searches[] = {{12000, 40}, {150000, 400}};
  prepare_runs(checker, context);
  uint64_t cost = RUN_OVERHEAD_IN_NODES + context->functions[SOURCE]->nodes.count;
  // A large function gets its full number of runs only from a budget to match.
  uint64_t least =
      MIN(searches[at_length].min_runs, MAX(checker->options.budget / BUDGET_PER_NODE / cost, searches[0].min_runs));
  return replay_search(&checker->replay, context, (unsigned)MAX(searches[at_length].nodes_executed / cost, least)) ||
         (checker->replay.candidate_count && check_candidates(checker, context));
}

bool refuted_by_long_runs(Checker *checker, PairContext *context, const Suggestions *suggestions) {
  enum { BUDGET_PER_STEP = 4, MAX_STEPS = 3000000, RUNS_OF_FULL_LENGTH = 4 };
  uint64_t steps = MIN(checker->options.budget / BUDGET_PER_STEP, MAX_STEPS);
  prepare_runs(checker, context);
  checker->replay.steps = MAX(checker->replay.steps, steps / RUNS_OF_FULL_LENGTH);
  return replay_search_long(&checker->replay, context, suggestions, steps);
}

bool refuted_as_before(Checker *checker, PairContext *context) {
  prepare_runs(checker, context);
  Replay *replay = &checker->replay;
  replay->steps = MAX(replay->steps, checker->last_steps);
  model_assign(&replay->model, &checker->last_counterexample, context);
  if (!checker->last_counterexample.assignments.count)
    return false;
  if (replay_differs(replay))
    return true;
  if (!replay->difference.by_choice || replay->difference.approximation.what)
    return false;
  replay->candidate_count = 1;
  model_assign(replay->candidates, &replay->model, context);
  return check_candidates(checker, context);
}

Outcome outcome_from_replay(Checker *checker, Rung rung) {
  Replay *replay = &checker->replay;
  Outcome outcome = {.verdict = VERDICT_REFUTED, .reason = replay->difference.reason, .rung = rung};
  model_close(&replay->model);
  if (checker->options.aim != AIM_DECIDE) {
    model_assign(&checker->last_counterexample, &replay->model, NULL);
    checker->last_steps = replay->steps;
  }
  if (checker->options.terse)
    return outcome;
  replay_simplify(replay);
  outcome.counterexample = replay_describe(replay);
  return outcome;
}

bool check_refutes_by_running(Checker *checker, const Function *source, const Function *target, Outcome *outcome) {
  PairContext context;
  bool refuted = checker_build_context(checker, &context, source, target, &(Error){0}) && !context.governed_by &&
                 refuted_by_running(checker, &context, false);
  if (refuted)
    *outcome = outcome_from_replay(checker, RUNG_CONCRETE);
  context_free(&context);
  return refuted;
}
