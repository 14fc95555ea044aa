// Running the subject on candidates. An external one gets them in one batch; the checks run in workers, which may
// crash.
#include "fuzz/reduce/reduce.h"

#include "engine/support/jobs.h"
#include "fuzz/subject/former_cause.h"

enum { HASTY_BUDGET = DEFAULT_BUDGET / 30, HASTY_ITERATIONS = 2 };

typedef struct {
  Reducer *reducer;
  const Specimen *specimens;
  uint32_t count;
  Testing testing;
  Failure *failures;
  uint64_t lightest_match; // each worker has its own
} Trial;

static SubjectResult judge_as_text(Subject *subject, const Specimen *specimen) {
  Buffer text = {0};
  specimen_print(&text, specimen);
  SubjectResult result = subject->options.kind->judge_text(subject, &text);
  vec_free(&text);
  return result;
}

static SubjectResult run_one(const Trial *trial, uint32_t index) {
  Reducer *reducer = trial->reducer;
  Subject *subject = reducer->subject;
  const Specimen *specimen = &trial->specimens[index];
  if (reducer->harness)
    return harness_check(reducer->harness->settings.kind)(reducer->harness, specimen->function);
  if (subject->options.kind->judge_text)
    return judge_as_text(subject, specimen);
  if (specimen->partner)
    return (SubjectResult){.check = {.outcome = check_pair(subject->checker, specimen->function, specimen->partner)}};
  return subject_judge(subject, specimen->function, index);
}

// Where only the lightest matters, the specimens come heaviest first.
static uint32_t specimen_of(const Trial *trial, uint32_t job) {
  return trial->testing == TEST_FOR_LIGHTEST ? trial->count - 1 - job : job;
}

static Cause name_cause(const Trial *trial, const Specimen *specimen, const SubjectResult *result) {
  bool is_refuted = result->check.outcome.verdict == VERDICT_REFUTED;
  if (is_refuted && specimen_weight(specimen) > trial->lightest_match)
    return cause_copy(trial->reducer->failure.cause);
  if (!is_refuted || !specimen->partner)
    return result_cause(trial->reducer->subject, result);
  Buffer text = {0};
  CauseKind kind = explain_pair(&text, specimen->function, specimen->partner);
  return (Cause){kind, buffer_release(&text)};
}

static bool is_sought(const Reducer *reducer, const Specimen *specimen, const SubjectResult *result,
                      const char *cause) {
  if (!reducer->sought || strstr(cause, reducer->sought) ||
      (result->pipeline_cause && strstr(result->pipeline_cause, reducer->sought)))
    return true;
  if (result->check.outcome.verdict != VERDICT_REFUTED)
    return false;
  char *former = specimen->partner ? former_pair_cause(specimen->function, specimen->partner)
                                   : former_cause(reducer->subject, result);
  bool is_in_former = former && strstr(former, reducer->sought);
  free(former);
  return is_in_former;
}

// The reply is the Failure, then its cause's text.
static void judge(void *state, uint32_t job, Buffer *reply) {
  Trial *trial = state;
  const Specimen *specimen = &trial->specimens[specimen_of(trial, job)];
  const Failure *wanted = trial->testing == TEST_IN_FULL ? NULL : &trial->reducer->failure;
  Checker *checker = trial->reducer->subject->checker;
  checker->options.terse = !specimen->partner;
  // A fault of the checker shows only on the way that it took.
  if (wanted && !trial->reducer->harness && wanted->reason != REASON_CHECKER) {
    checker->options.aim = wanted->verdict == VERDICT_FAILED || wanted->from_a_run ? AIM_REFUTE_BY_RUNNING : AIM_REFUTE;
    checker->options.iterations = MIN(checker->options.iterations, HASTY_ITERATIONS);
    checker->ladder.budget = checker->options.budget = MIN(checker->options.budget, HASTY_BUDGET);
  }
  bool is_outdone = trial->testing == TEST_FOR_LIGHTEST && specimen_weight(specimen) > trial->lightest_match;
  SubjectResult result =
      is_outdone ? (SubjectResult){.check.outcome.verdict = VERDICT_UNKNOWN} : run_one(trial, specimen_of(trial, job));
  const Outcome *outcome = &result.check.outcome;
  Failure failure = {.verdict = result.in_baseline ? VERDICT_PROVED : outcome->verdict,
                     .reason = outcome->reason,
                     .rules = result.check.event.rules,
                     .culprit = outcome->counterexample ? outcome->counterexample->culprit : 0,
                     .from_a_run = outcome->rung <= RUNG_CONCRETE};
  bool needs_cause = verdict_is_failure(failure.verdict) &&
                     (!wanted || (wanted->verdict == failure.verdict && wanted->reason == failure.reason));
  failure.cause = needs_cause ? name_cause(trial, specimen, &result) : (Cause){CAUSE_NONE, copy_string("")};
  failure.is_sought = wanted || is_sought(trial->reducer, specimen, &result, failure.cause.text);
  if (wanted && failures_match(wanted, &failure))
    trial->lightest_match = MIN(trial->lightest_match, specimen_weight(specimen));
  buffer_append(reply, &failure, sizeof failure);
  buffer_add(reply, failure.cause.text);
  cause_free(&failure.cause);
  subject_result_free(&result);
}

static void collect(void *state, uint32_t job, ProcessEnd end, const Buffer *reply) {
  const Trial *trial = state;
  uint32_t index = specimen_of(trial, job);
  Failure *failure = &trial->failures[index];
  bool blames_subject = trial->reducer->subject->options.kind->runs_in_judge && !trial->specimens[index].partner;
  if (end != PROCESS_SUCCEEDED) {
    SubjectResult result = result_of_death(REASON_CRASH, buffer_string(reply));
    *failure = (Failure){.verdict = blames_subject ? VERDICT_FAILED : VERDICT_UNKNOWN,
                         .reason = REASON_CRASH,
                         .cause = result_cause(trial->reducer->subject, &result),
                         .from_a_run = true};
    failure->is_sought = is_sought(trial->reducer, &trial->specimens[index], &result, failure->cause.text);
    subject_result_free(&result);
    return;
  }
  memcpy(failure, reply->items, sizeof *failure);
  failure->cause.text = copy_string(reply->items + sizeof *failure);
}

static bool transform(Reducer *reducer, const Specimen *specimens, uint32_t count) {
  Function **functions = NEW(Function *, count);
  for (uint32_t i = 0; i < count; i++)
    functions[i] = specimens[i].function;
  bool ran = subject_transform(reducer->subject, functions, count, false);
  if (!ran)
    reducer->error = reducer->subject->error;
  free((void *)functions);
  return ran;
}

bool reducer_test(Reducer *reducer, const Specimen *specimens, uint32_t count, Testing testing, Failure *failures) {
  Trial trial = {reducer, specimens, count, testing, failures, UINT64_MAX};
  memset(failures, 0, count * sizeof *failures);
  bool needs_outputs = count && !specimens->partner && !reducer->harness && reducer->subject->options.kind->transform;
  bool ran = !needs_outputs || transform(reducer, specimens, count);
  if (ran)
    jobs_run(&(Jobs){count, reducer->workers, &trial, judge, collect, 0});
  reducer->tries += count;
  return ran;
}

bool reducer_probe(Reducer *reducer, const Specimen *specimen, Failure *failure) {
  return reducer_test(reducer, specimen, 1, TEST_IN_FULL, failure);
}

bool reducer_probe_all(Reducer *reducer, Function *const *functions, uint32_t count, Failure *failures) {
  Specimen *specimens = NEW(Specimen, count);
  for (uint32_t i = 0; i < count; i++)
    specimens[i].function = functions[i];
  bool ran = reducer_test(reducer, specimens, count, TEST_IN_FULL, failures);
  free(specimens);
  return ran;
}

bool failures_match(const Failure *wanted, const Failure *found) {
  if (wanted->verdict != found->verdict || wanted->reason != found->reason || wanted->culprit != found->culprit)
    return false;
  // A commit sheds the rules that are not at fault, and a description of what changed sharpens as the rest goes.
  if (wanted->cause.kind == CAUSE_RULES)
    return !(found->rules & ~wanted->rules & ~coverage_bit(COVER_MOVE));
  if ((wanted->cause.kind == CAUSE_REWRITE || wanted->cause.kind == CAUSE_OPCODES) && !cause_is_exact(found->cause))
    return true;
  return strcmp(wanted->cause.text, found->cause.text) == 0;
}

bool reducer_still_fails(Reducer *reducer) {
  Failure found;
  bool fails = reducer_probe(reducer, &reducer->best, &found) && failures_match(&reducer->failure, &found);
  cause_free(&found.cause);
  return fails;
}
