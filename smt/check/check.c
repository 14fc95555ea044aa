// The strategy: the order in which a pair or a commit meets the ways of deciding it. Each way is sound on its own, so
// the order only settles the cost, and the first that decides ends the check.
#include "smt/check/check.h"

#include "engine/ir/print.h"
#include "engine/ir/same.h"
#include "smt/lockstep/simulation.h"
#include "smt/model/attributes.h"
#include "smt/model/variables.h"

enum { MAX_NODES_ENCODED_EARLY = 100 };

typedef enum {
  METHOD_IDENTITY,
  METHOD_LAST_COUNTEREXAMPLE,
  METHOD_RUNS,
  METHOD_LONG_RUNS,
  METHOD_PLAIN_INPUTS,
  METHOD_WINDOW,
  METHOD_LOCKSTEP,
  METHOD_WHOLE_ENCODING,
  METHOD_END
} Method;

// What must hold for a step to be taken.
typedef enum {
  IF_WINDOW = 1 << 0,
  IF_NO_WINDOW = 1 << 1,
  IF_DECIDING = 1 << 2,
  IF_REFUTING = 1 << 3,
  IF_SOLVER = 1 << 4,        // the aim allows it, and its budget is not overdrawn
  IF_WINDOW_SOLVER = 1 << 5, // likewise, or else the windows' own budget is not
  IF_CHOOSING = 1 << 6,      // the source chooses NaNs, for which lockstep has only one guess
  IF_UNWIELDY = 1 << 7,      // a side loops or the source is large, so that encoding it whole is the last resort
  IF_WORTH_MORE = 1 << 8,    // lockstep has not yet failed with all its queries answered
  IF_LOOPING = 1 << 9,       // either side
} Condition;

typedef struct {
  Method method;
  Effort effort;
  unsigned conditions;
} Step;

static const Step usual_strategy[] = {
    {METHOD_WINDOW, EFFORT_REWRITE, IF_WINDOW},
    {METHOD_IDENTITY, EFFORT_REWRITE, IF_NO_WINDOW},
    {METHOD_LAST_COUNTEREXAMPLE, EFFORT_BRIEF, IF_REFUTING},
    {METHOD_LOCKSTEP, EFFORT_REWRITE, IF_NO_WINDOW},
    {METHOD_RUNS, EFFORT_BRIEF, 0},
    {METHOD_WINDOW, EFFORT_FULL, IF_WINDOW | IF_WINDOW_SOLVER},
    {METHOD_LOCKSTEP, EFFORT_REWRITE, IF_WINDOW | IF_SOLVER}, // it costs what the function costs, not the change
    {METHOD_LOCKSTEP, EFFORT_BRIEF, IF_SOLVER | IF_NO_WINDOW},
    {METHOD_RUNS, EFFORT_FULL, IF_DECIDING | IF_SOLVER},
    {METHOD_PLAIN_INPUTS, EFFORT_BRIEF, IF_DECIDING | IF_SOLVER},
    {METHOD_WHOLE_ENCODING, EFFORT_BRIEF, IF_DECIDING | IF_SOLVER | IF_CHOOSING},
    {METHOD_LOCKSTEP, EFFORT_FULL, IF_DECIDING | IF_SOLVER | IF_WORTH_MORE},
    {METHOD_WHOLE_ENCODING, EFFORT_FULL, IF_SOLVER},
    {METHOD_LONG_RUNS, EFFORT_FULL, IF_SOLVER | IF_LOOPING},
    {.method = METHOD_END},
};

// Z3 on whole functions comes first, and the rest only serves where that cannot decide.
static const Step paranoid_strategy[] = {
    {METHOD_LAST_COUNTEREXAMPLE, EFFORT_BRIEF, IF_REFUTING},
    {METHOD_WHOLE_ENCODING, EFFORT_FULL, 0},
    {METHOD_RUNS, EFFORT_BRIEF, 0},
    {METHOD_LONG_RUNS, EFFORT_FULL, IF_LOOPING},
    {METHOD_LOCKSTEP, EFFORT_FULL, 0},
    {.method = METHOD_END},
};

typedef struct {
  Checker *checker;
  const Function *source, *target;
  Change *change;
  PairContext context; // built when a step first needs it: a window has its own
  bool has_context;
  Impasse impasse; // of the last proof in lockstep
  unsigned met;    // Conditions
  ProofMark start;
  Outcome outcome;
} Attempt;

static bool chooses_nans(const Function *f) {
  uint32_t count = 0;
  VEC_EACH (node, &f->nodes)
    count += node->state == NODE_PLACED && opcode_table[node->operation.op].makes_nan;
  return count > 1;
}

static bool has_cycle(const Function *f) {
  Cfg cfg;
  cfg_build(&cfg, f);
  bool has = cfg.has_cycle;
  cfg_free(&cfg);
  return has;
}

static unsigned conditions_met(const Attempt *a) {
  const Checker *checker = a->checker;
  Aim aim = checker->options.aim;
  unsigned met = (a->change ? IF_WINDOW : IF_NO_WINDOW) | (aim == AIM_DECIDE ? IF_DECIDING : IF_REFUTING);
  if (aim != AIM_REFUTE_BY_RUNNING && !budget_is_overdrawn(&checker->for_functions))
    met |= IF_SOLVER | IF_WINDOW_SOLVER;
  if (checker->for_windows.allowed > checker->for_windows.spent)
    met |= IF_WINDOW_SOLVER;
  if (!a->change && a->source->nodes.count <= MAX_NODES_ENCODED_EARLY && chooses_nans(a->source))
    met |= IF_CHOOSING;
  if (!a->change && (has_cycle(a->source) || has_cycle(a->target)))
    met |= IF_LOOPING;
  if (!a->change && (a->source->nodes.count > MAX_NODES_ENCODED_EARLY || (met & IF_LOOPING)))
    met |= IF_UNWIELDY;
  return met | IF_WORTH_MORE;
}

// Accesses of variables that the target does without would each leave a cell behind.
static bool proved_without_variables(Attempt *a, Effort effort) {
  Function *promoted = with_variables_promoted(a->source);
  PairContext context;
  bool proved = checker_build_context(a->checker, &context, promoted, a->target, &(Error){0}) && !context.governed_by &&
                simulate(&a->checker->refiner, &context, effort, &a->impasse);
  context_free(&context);
  function_free(promoted);
  return proved;
}

static bool proved_in_lockstep(Attempt *a, Effort effort) {
  if (attribute_gained(&a->context).what)
    return false;
  Ladder *ladder = &a->checker->ladder;
  int64_t unwasted = ladder->wasted_work_left;
  bool proved = has_variables(a->source) && !has_variables(a->target)
                    ? proved_without_variables(a, effort)
                    : simulate(&a->checker->refiner, &a->context, effort, &a->impasse);
  if (effort == EFFORT_BRIEF && ladder->wasted_work_left == unwasted)
    a->met &= ~(unsigned)IF_WORTH_MORE;
  // A small function can afford to begin afresh.
  if (effort == EFFORT_BRIEF && !proved && !(a->met & IF_UNWIELDY))
    ladder_begin_check(ladder);
  return proved;
}

static bool proved_in_window(Attempt *a, Effort effort) {
  Checker *checker = a->checker;
  uint64_t work = solver_work(checker->ladder.solver);
  bool proved = change_prove(a->change, effort);
  checker->for_windows.spent += solver_work(checker->ladder.solver) - work;
  return proved;
}

static bool settle(Attempt *a, Outcome outcome) {
  outcome_free(&a->outcome);
  a->outcome = outcome;
  return true;
}

static Outcome compare_governed(const Attempt *a) {
  if (a->source->governed_by == a->target->governed_by && functions_same(a->source, a->target))
    return outcome_proved(RUNG_SAME_TERMS);
  return outcome_undecided(VERDICT_UNSUPPORTED, ir_text(a->source, a->context.governed_by),
                           "the function has changed, and is governed by %s, which is not modelled",
                           ir_text(a->source, a->context.governed_by));
}

// An unrolled loop is seldom proved, and the runs have already looked for a short counterexample.
static Outcome encode_whole(Attempt *a) {
  enum { LOOPING_SHARE = 4, LEAST_BUDGET = 500000 };
  Checker *checker = a->checker;
  uint64_t budget = checker->options.budget;
  if ((a->met & IF_LOOPING) && !checker->options.paranoid)
    checker_set_budget(checker, MIN(budget, MAX(budget / LOOPING_SHARE, LEAST_BUDGET)));
  Outcome outcome = check_by_encoding(checker, &a->context);
  checker_set_budget(checker, budget);
  return outcome;
}

// Returns whether the check is over.
static bool take_step(Attempt *a, Step step) {
  Checker *checker = a->checker;
  ladder_abandon(&checker->ladder, a->start);
  if (step.method != METHOD_WINDOW && !a->has_context) {
    Error error;
    a->has_context = true;
    ladder_begin_check(&checker->ladder);
    if (!checker_build_context(checker, &a->context, a->source, a->target, &error))
      return settle(a, outcome_of(VERDICT_UNSUPPORTED, REASON_NONE, "%s", error.message));
    if (a->context.governed_by)
      return settle(a, compare_governed(a));
  }
  switch (step.method) {
  case METHOD_IDENTITY: return functions_same(a->source, a->target) && settle(a, outcome_proved(RUNG_SAME_TERMS));
  case METHOD_LAST_COUNTEREXAMPLE:
    return refuted_as_before(checker, &a->context) && settle(a, outcome_from_replay(checker, RUNG_CONCRETE));
  case METHOD_RUNS:
    return refuted_by_running(checker, &a->context, step.effort == EFFORT_FULL) &&
           settle(a, outcome_from_replay(checker, RUNG_CONCRETE));
  case METHOD_LONG_RUNS:
    return refuted_by_long_runs(checker, &a->context, &a->impasse.suggestions) &&
           settle(a, outcome_from_replay(checker, RUNG_CONCRETE));
  case METHOD_PLAIN_INPUTS:
    return refuted_on_plain_inputs(checker, &a->context) && settle(a, outcome_from_replay(checker, RUNG_EXACT_Z3));
  case METHOD_WINDOW: return proved_in_window(a, step.effort) && settle(a, outcome_proved(checker->ladder.highest));
  case METHOD_LOCKSTEP: return proved_in_lockstep(a, step.effort) && settle(a, outcome_proved(checker->ladder.highest));
  case METHOD_WHOLE_ENCODING:
    if (step.effort == EFFORT_BRIEF)
      return proved_abstractly(checker, &a->context) && settle(a, outcome_proved(checker->ladder.highest));
    settle(a, encode_whole(a));
    ladder_begin_check(&checker->ladder);
    return a->outcome.verdict == VERDICT_PROVED || a->outcome.verdict == VERDICT_REFUTED;
  case METHOD_END: break;
  }
  UNREACHABLE();
}

static void explain_undecided(Attempt *a) {
  if (!a->outcome.detail) {
    a->outcome = outcome_of(VERDICT_UNKNOWN, REASON_NONE, "no run refutes it, and the solver was not asked");
    a->outcome.out_of_budget = true;
  } else if (a->impasse.at) {
    Buffer text = {0};
    if (!a->outcome.obstacle)
      a->outcome.obstacle = copy_string(a->outcome.detail);
    buffer_printf(&text, "%s; a proof in lockstep stops at `", a->outcome.detail);
    ir_display_instruction(&text, a->target, a->impasse.at);
    buffer_add_char(&text, '`');
    free(a->outcome.detail);
    a->outcome.detail = buffer_release(&text);
  }
}

static Outcome check_one_way(Checker *checker, const Function *source, const Function *target, Change *change) {
  Attempt a = {
      .checker = checker, .source = source, .target = target, .change = change, .start = ladder_mark(&checker->ladder)};
  a.met = conditions_met(&a);
  const Step *step = checker->options.paranoid ? paranoid_strategy : usual_strategy;
  ladder_begin_check(&checker->ladder);
  while (step->method != METHOD_END && ((step->conditions & ~a.met) || !take_step(&a, *step)))
    step++;
  if (step->method == METHOD_END)
    explain_undecided(&a);
  context_free(&a.context);
  vec_free(&a.impasse.suggestions);
  return a.outcome;
}

bool check_proves_in_lockstep(Checker *checker, const Function *source, const Function *target) {
  Attempt a = {.checker = checker, .source = source, .target = target, .start = ladder_mark(&checker->ladder)};
  bool proved = take_step(&a, (Step){METHOD_LOCKSTEP, EFFORT_BRIEF, 0}) && a.outcome.verdict == VERDICT_PROVED;
  outcome_free(&a.outcome);
  context_free(&a.context);
  vec_free(&a.impasse.suggestions);
  return proved;
}

// Most faults show without undef arguments, which give the solver many choices to exclude.
static Outcome check_on_all_inputs(Checker *checker, const Function *source, const Function *target, Change *change) {
  if (checker->options.undef_inputs && !change) {
    ProofMark start = ladder_mark(&checker->ladder);
    checker->options.undef_inputs = false;
    Outcome defined = check_one_way(checker, source, target, NULL);
    checker->options.undef_inputs = true;
    if (defined.verdict == VERDICT_REFUTED)
      return defined;
    outcome_free(&defined);
    ladder_abandon(&checker->ladder, start);
  }
  return check_one_way(checker, source, target, change);
}

static Outcome check_both_ways(Checker *checker, const Function *before, const Function *after, Change *change) {
  Outcome forward = check_on_all_inputs(checker, before, after, change);
  if (!checker->options.equivalent || verdict_is_failure(forward.verdict))
    return forward;
  Outcome backward = check_on_all_inputs(checker, after, before, NULL);
  if (!verdict_is_worse(backward.verdict, forward.verdict)) {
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

static void certify(Checker *checker, const Function *source, Outcome *outcome) {
  Error error;
  char *claim = format_string("%s\t%s\t%s", checker->origin ? checker->origin : "", ir_text(source, source->name),
                              outcome->confirmed ? "confirmed" : "unconfirmed");
  bool written = certificate_write(&checker->ladder.kernel.library.certificate, claim, &error);
  free(claim);
  if (written)
    return;
  outcome_free(outcome);
  *outcome = outcome_of(VERDICT_UNKNOWN, REASON_NONE, "no certificate: %s", error.message);
}

static Outcome decide(Checker *checker, const Function *before, const Function *after, Change *change, bool confirms) {
  Ladder *ladder = &checker->ladder;
  ladder->terms.log = confirms ? &ladder->log : NULL;
  ladder_abandon(ladder, (ProofMark){0});
  ladder->contradicted = false;
  Outcome outcome = check_both_ways(checker, before, after, change);
  ladder->terms.log = NULL;
  if (ladder->contradicted) {
    outcome_free(&outcome);
    return outcome_of(VERDICT_FAILED, REASON_CHECKER,
                      "Z3 refutes a step of widen's own proof, so the checker is at fault");
  }
  outcome.confirmed = outcome.verdict == VERDICT_PROVED && confirms && !ladder->unconfirmed;
  if (outcome.verdict == VERDICT_PROVED && checker->options.certificate_folder)
    certify(checker, before, &outcome);
  return outcome;
}

Outcome check_commit(Checker *checker, const Function *before, const Function *after, Change *change) {
  return decide(checker, before, after, change, checker->options.confirming != CONFIRM_NOTHING);
}

Outcome check_pair(Checker *checker, const Function *source, const Function *target) {
  return decide(checker, source, target, NULL, checker->options.confirming == CONFIRM_EVERYTHING);
}
