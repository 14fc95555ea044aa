// The order in which a pair meets the ways of deciding it.
#include "smt/check.h"

#include "engine/ir/print.h"
#include "smt/promises.h"
#include "smt/simulate/simulation.h"

enum {
  FIRST_WORK = 12000,
  LATER_WORK = 150000,
  MIN_RUNS = 40,
  RESERVE_IN_BUDGETS = 4,
  BASE_RUN_STEPS = 200,
  RUN_STEPS_PER_NODE = 30,
  MAX_JOINS_WITHOUT_CUTS = 3
};

Checker *checker_new(CheckOptions options) {
  Checker *checker = NEW(Checker, 1);
  if (!options.budget)
    options.budget = DEFAULT_BUDGET;
  if (!options.iterations)
    options.iterations = DEFAULT_ITERATIONS;
  checker->options = options;
  checker->ladder =
      (Ladder){.paranoid = options.paranoid, .budget = options.budget, .cache.folder = options.cache_folder};
  ladder_init(&checker->ladder);
  checker->refiner.ladder = &checker->ladder;
  return checker;
}

void checker_free(Checker *checker) {
  if (!checker)
    return;
  ladder_free(&checker->ladder);
  refiner_free(&checker->refiner);
  replay_free(&checker->replay);
  scenario_free(&checker->last_counterexample);
  free(checker);
}

static void top_up(Ration *ration, uint64_t work, uint64_t reserve) {
  ration->allowed =
      MIN(ration->allowed ? ration->allowed + work : reserve / RESERVE_IN_BUDGETS, ration->spent + reserve);
}

void checker_ration(Checker *checker, uint64_t work) {
  uint64_t reserve = RESERVE_IN_BUDGETS * checker->options.budget;
  checker->for_functions.spent = solver_work(checker->ladder.solver) - checker->for_windows.spent;
  top_up(&checker->for_functions, work, reserve);
  top_up(&checker->for_windows, work, RESERVE_IN_BUDGETS * reserve);
  checker->options.runs_only = checker->for_functions.allowed <= checker->for_functions.spent;
}

Outcome outcome_from_replay(Checker *checker, Rung rung) {
  Replay *replay = &checker->replay;
  Outcome outcome = {.verdict = VERDICT_REFUTED, .reason = replay->difference.reason, .rung = rung};
  scenario_close(&replay->scenario);
  if (checker->options.hasty)
    scenario_assign(&checker->last_counterexample, &replay->scenario, NULL);
  if (checker->options.terse)
    return outcome;
  replay_simplify(replay);
  outcome.counterexample = replay_describe(replay);
  return outcome;
}

static bool has_few_paths(const Function *f) {
  uint32_t joins = 0;
  VEC_EACH (block, &f->blocks)
    joins += ir_use_count(f, *block) > 1;
  return joins <= MAX_JOINS_WITHOUT_CUTS;
}

static bool proved_in_lockstep(Checker *checker, const World *world, Effort effort, Value *stuck) {
  bool few_paths = has_few_paths(world->functions[SOURCE]);
  Value ignored;
  if (!header_promises_kept(world))
    return false;
  if (simulate(&checker->refiner, world, !few_paths, effort, stuck))
    return true;
  return !few_paths && effort != EFFORT_REWRITE && simulate(&checker->refiner, world, false, effort, &ignored);
}

static bool refuted_by_running(Checker *checker, World *world, unsigned work) {
  world_match_locals(world);
  unsigned runs =
      MAX(work / (30 + world->functions[SOURCE]->nodes.count), work == FIRST_WORK ? MIN_RUNS : 10 * MIN_RUNS);
  return replay_search(&checker->replay, world, runs) ||
         (checker->replay.suspect_count && check_suspects(checker, world));
}

static bool refuted_as_before(Checker *checker, World *world) {
  world_match_locals(world);
  Replay *replay = &checker->replay;
  scenario_assign(&replay->scenario, &checker->last_counterexample, world);
  if (!checker->last_counterexample.answers.count)
    return false;
  if (replay_differs(replay))
    return true;
  if (!replay->difference.by_choice || replay->difference.doubt)
    return false;
  replay->suspect_count = 1;
  scenario_assign(replay->suspects, &replay->scenario, world);
  return check_suspects(checker, world);
}

static void explain_stuck(Outcome *outcome, const Function *target, Value stuck) {
  Buffer text = {0};
  buffer_printf(&text, "%s; a proof in lockstep stops at `", outcome->detail);
  ir_display_instruction(&text, target, stuck);
  buffer_add_char(&text, '`');
  free(outcome->detail);
  outcome->detail = buffer_release(&text);
}

static void allow_steps(Checker *checker, const World *world) {
  checker->replay.steps = BASE_RUN_STEPS + (uint64_t)RUN_STEPS_PER_NODE * world->functions[SOURCE]->nodes.count;
}

static Outcome decide(Checker *checker, World *world) {
  Value stuck = 0;
  bool paranoid = checker->options.paranoid;
  allow_steps(checker, world);
  if (checker->options.hasty && refuted_as_before(checker, world))
    return outcome_from_replay(checker, RUNG_CONCRETE);
  if (!paranoid) {
    if (proved_in_lockstep(checker, world, EFFORT_REWRITE, &stuck))
      return (Outcome){.rung = checker->ladder.highest};
    if (refuted_by_running(checker, world, FIRST_WORK))
      return outcome_from_replay(checker, RUNG_CONCRETE);
    if (checker->options.runs_only)
      return outcome_of(VERDICT_UNKNOWN, REASON_NONE, "no run refutes it, and the solver was not asked");
    if (!checker->options.hasty && proved_in_lockstep(checker, world, EFFORT_FULL, &stuck))
      return (Outcome){.rung = checker->ladder.highest};
    if (!checker->options.hasty && refuted_by_running(checker, world, LATER_WORK))
      return outcome_from_replay(checker, RUNG_CONCRETE);
  }
  Outcome outcome = check_by_encoding(checker, world);
  if (outcome.verdict == VERDICT_PROVED || outcome.verdict == VERDICT_REFUTED)
    return outcome;
  ladder_begin_check(&checker->ladder);
  if (paranoid && proved_in_lockstep(checker, world, EFFORT_FULL, &stuck)) {
    outcome_free(&outcome);
    return (Outcome){.rung = checker->ladder.highest};
  }
  if (paranoid && refuted_by_running(checker, world, FIRST_WORK)) {
    outcome_free(&outcome);
    return outcome_from_replay(checker, RUNG_CONCRETE);
  }
  if (stuck)
    explain_stuck(&outcome, world->functions[TARGET], stuck);
  return outcome;
}

static Outcome check_one_way(Checker *checker, const Function *source, const Function *target) {
  World world;
  Error error;
  ladder_begin_check(&checker->ladder);
  Outcome outcome = world_build(&world, source, target, &error)
                        ? decide(checker, &world)
                        : outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "%s", error.message);
  world_free(&world);
  return outcome;
}

bool check_refutes_by_running(Checker *checker, const Function *source, const Function *target, Outcome *outcome) {
  World world;
  bool refuted = world_build(&world, source, target, &(Error){0});
  allow_steps(checker, &world);
  refuted = refuted && ((checker->options.hasty && refuted_as_before(checker, &world)) ||
                        refuted_by_running(checker, &world, FIRST_WORK));
  if (refuted)
    *outcome = outcome_from_replay(checker, RUNG_CONCRETE);
  world_free(&world);
  return refuted;
}

Outcome check_pair(Checker *checker, const Function *source, const Function *target) {
  Outcome forward = check_one_way(checker, source, target);
  if (!checker->options.equivalent || verdict_is_failure(forward.verdict))
    return forward;
  Outcome backward =
      check_one_way(checker, target, source); // NOLINT(readability-suspicious-call-argument): that is the point
  if (backward.verdict <= forward.verdict) {
    forward.rung = MAX(forward.rung, backward.rung);
    outcome_free(&backward);
    return forward;
  }
  outcome_free(&forward);
  char *detail = format_string("in the reverse direction, with source and target swapped%s%s",
                               backward.detail ? ": " : "", backward.detail ? backward.detail : "");
  free(backward.detail);
  backward.detail = detail;
  return backward;
}
