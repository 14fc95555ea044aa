#include "fuzz/campaign/trial.h"

#include "engine/ir/print.h"

enum { MAX_KEPT_DIFFERENCES = 100 };

Buffer trial_input(const Trial *trial, const Function *f, bool with_batch) {
  VEC(NamedFunction) functions = {0};
  Buffer text = {0};
  vec_push(&functions, (NamedFunction){f, "f"});
  VEC_EACH (other, &f->module->functions)
    if (with_batch && *other != f)
      vec_push(&functions, (NamedFunction){*other, NULL});
  subject_print_run_line(&text, trial->subject, f->module);
  if (strcmp(trial->subject->options.pass, trial->usual_pass) != 0)
    buffer_printf(&text, "%s%s\n", &PASS_COMMENT[1], trial->subject->options.pass);
  ir_print_module(&text, functions.items, functions.count);
  vec_free(&functions);
  return text;
}

static void keep_function(const Trial *trial, const Function *f, const char *subfolder) {
  Buffer text = trial_input(trial, f, false);
  if (subfolder)
    stats_keep(trial->stats, subfolder, ".ll", text.items, text.count);
  else
    stats_note_undecided(trial->stats, text.items);
  vec_free(&text);
}

// A crash may need the other functions of its batch, so they follow.
static void hand_in(const Trial *trial, const Function *f, const SubjectResult *result) {
  Cause cause = result_cause(trial->subject, result);
  Reason reason = result->check.outcome.reason;
  if (stats_wants(trial->stats, cause)) {
    Buffer text = trial_input(trial, f, reason == REASON_CRASH || reason == REASON_INVALID_IR);
    stats_hand_in(trial->stats, ".ll", text.items, text.count);
    vec_free(&text);
  }
  cause_free(&cause);
}

static void note_same_as_baseline(const Trial *trial, bool changed) {
  Counts *counts = &trial->stats->counts;
  bool is_tested = changed || trial->subject->options.kind->runs_code;
  counts->executions++;
  counts->changed += is_tested;
  counts->same_as_baseline += is_tested;
  counts->wasted += !is_tested;
}

static void note_result(const Trial *trial, const Function *f, const SubjectResult *result) {
  const Subject *subject = trial->subject;
  Counts *counts = &trial->stats->counts;
  const Outcome *outcome = &result->check.outcome;
  bool is_machine = subject->options.kind->runs_code,
       is_tested =
           is_machine ? outcome->verdict == VERDICT_BOUNDED || outcome->verdict == VERDICT_REFUTED : result->changed;
  counts->executions++;
  counts->changed += is_tested;
  counts->wasted += !is_tested;
  counts->gained += result->promotions > 0;
  counts->lost += result->promotions < 0;
  if (result->changed)
    tally_pair(&counts->tally, outcome);
  if (result->promotions && counts->gained + counts->lost <= MAX_KEPT_DIFFERENCES)
    keep_function(trial, f, "differences");
  if (verdict_is_failure(outcome->verdict) && !result->in_baseline) {
    hand_in(trial, f, result);
  } else if (outcome->verdict != VERDICT_PROVED && !is_machine && !result->in_baseline) {
    keep_function(trial, f, NULL);
  }
}

// A function that stays undecided has taught nothing, so it weighs several times what it took.
static Cost cost_of(const Subject *subject, const Function *f, const SubjectResult *result, uint64_t work) {
  enum { COST_OF_A_NODE = 15, WORK_FOR_A_COST = 2, UNDECIDED_FACTOR = 6, COST_OF_NAMING = 10000 };
  const Outcome *outcome = &result->check.outcome;
  Cost cost = (Cost)COST_OF_A_NODE * f->nodes.count + work / WORK_FOR_A_COST;
  if (outcome->reason == REASON_HANG)
    return (Cost)(subject->options.seconds * 1e6);
  if (outcome->verdict == VERDICT_FAILED)
    return cost + MAX_COST_OF_BATCH / 2;
  if (outcome->verdict == VERDICT_REFUTED)
    return 2 * cost + COST_OF_NAMING;
  bool is_decided = outcome->verdict == VERDICT_PROVED || result->same_as_baseline || subject->options.kind->runs_code;
  return is_decided ? cost : UNDECIDED_FACTOR * cost + COST_OF_NAMING;
}

// A change that both builds make is not checked, but is still a good place from which to look for one that differs.
static bool judge(const Trial *trial, const Function *f, uint32_t output, uint32_t place) {
  Subject *subject = trial->subject;
  uint64_t work = solver_work(subject->checker->ladder.solver);
  trial->stats->judging = output + 1;
  SubjectResult result = subject_judge(subject, f, output);
  trial->stats->judging = 0;
  Judged judged = {place, .verdict = result.same_as_baseline ? VERDICT_PROVED : result.check.outcome.verdict,
                   .cost = cost_of(subject, f, &result, solver_work(subject->checker->ladder.solver) - work)};
  const Function *after = result.same_as_baseline ? subject->outputs.items[output].function : result.check.after;
  if (result.same_as_baseline)
    note_same_as_baseline(trial, result.changed);
  else
    note_result(trial, f, &result);
  if (result.changed && after)
    features_of_change(&judged.features, f, after);
  bool goes_on = trial->settle(trial->state, &judged);
  vec_free(&judged.features);
  subject_result_free(&result);
  return goes_on;
}

// The subject stops at a breakdown, so that it is recorded at once. What it did not get to is then run again.
bool trial_run(const Trial *trial, const Module *module) {
  Subject *subject = trial->subject;
  uint32_t count = module->functions.count, *places = NEW(uint32_t, count);
  Function **functions = NEW(Function *, count);
  for (uint32_t i = 0; i < count; i++)
    functions[places[i] = i] = module->functions.items[i];
  while (count && subject_transform(subject, functions, count, false)) {
    uint32_t untried = 0;
    bool goes_on = true;
    for (uint32_t i = 0; i < count && goes_on; i++) {
      if (subject->outputs.items[i].untried) {
        functions[untried] = functions[i];
        places[untried++] = places[i];
      } else {
        goes_on = judge(trial, functions[i], i, places[i]);
      }
    }
    count = goes_on ? untried : 0;
  }
  free((void *)functions);
  free(places);
  return !count;
}
