#include "fuzz/campaign/trial.h"

#include "engine/ir/print.h"

enum { MAX_KEPT_DIFFERENCES = 100, TOLERATED_UNDECIDED_PERCENT = 4, MAX_ALLOWANCE = 60000, FIRST_ADAPTED = 100 };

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

// A change that both builds make is not checked, but is still a good place from which to look for one that differs.
static void settle(const Trial *trial, uint32_t index, const Function *f, const Function *after,
                   const SubjectResult *result) {
  Features features = {0};
  if (result->same_as_baseline)
    note_same_as_baseline(trial, result->changed);
  else
    note_result(trial, f, result);
  if (trial->settle && result->changed && after)
    features_of_change(&features, f, after);
  if (trial->settle)
    trial->settle(trial->state, index, &features,
                  result->same_as_baseline ? VERDICT_PROVED : result->check.outcome.verdict);
  vec_free(&features);
}

// Rewriting alone proves most of what some passes do, and little of what others do. So the solver is allowed more while
// too much stays undecided.
static void adapt_allowance(Subject *subject, const Counts *counts, uint32_t functions) {
  enum { FUNCTIONS_TO_DOUBLE = 50 };
  if (!subject->allowance || !subject->options.kind->runs_pass || subject_promotes(subject))
    return;
  // What goes undecided at the start would count against the whole campaign.
  if (counts->changed < FIRST_ADAPTED) {
    subject->allowance = counts->undecided ? MAX_ALLOWANCE : subject->allowance;
    return;
  }
  uint64_t step = subject->allowance * MIN(functions, FUNCTIONS_TO_DOUBLE) / FUNCTIONS_TO_DOUBLE;
  if (100 * counts->undecided > TOLERATED_UNDECIDED_PERCENT * counts->changed)
    subject->allowance = MIN(subject->allowance + step, MAX_ALLOWANCE);
  else
    subject->allowance = MAX(subject->allowance - step / 2, SOLVER_WORK_PER_INPUT);
}

// The subject stops at a breakdown, so that it is recorded at once. What it did not get to is then run again.
bool trial_run(const Trial *trial, const Module *module) {
  Subject *subject = trial->subject;
  uint32_t count = module->functions.count, *places = NEW(uint32_t, count);
  Function **functions = NEW(Function *, count);
  SubjectResult *results = NEW(SubjectResult, count);
  for (uint32_t i = 0; i < count; i++)
    functions[places[i] = i] = module->functions.items[i];
  while (count && subject_run(subject, functions, count, results)) {
    uint32_t untried = 0;
    for (uint32_t i = 0; i < count; i++) {
      if (results[i].untried) {
        functions[untried] = functions[i];
        places[untried++] = places[i];
      } else {
        settle(trial, places[i], functions[i],
               results[i].same_as_baseline ? subject->outputs.items[i].function : results[i].check.after, &results[i]);
      }
      subject_result_free(&results[i]);
    }
    count = untried;
  }
  adapt_allowance(subject, &trial->stats->counts, module->functions.count);
  free((void *)functions);
  free(places);
  free(results);
  return !count;
}
