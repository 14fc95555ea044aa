// Running the subject on candidates. An external one gets them in one batch; the checks run in workers, which may
// crash.
#include "fuzz/reduce/reduce.h"

#include "engine/support/file.h"
#include "engine/support/jobs.h"

#include <unistd.h>

enum {
  HASTY_BUDGET = DEFAULT_BUDGET / 30,
  HASTY_ITERATIONS = 2,
  SCRIPT_OUTPUT_LIMIT = 64 << 20,
  SCRIPT_SECONDS_PER_HANG_SECOND = 15
};

typedef struct {
  Reducer *reducer;
  const Specimen *specimens;
  uint32_t count;
  Testing testing;
  Product *products, *baseline;
  Failure *failures;
  uint64_t lightest_match; // each worker has its own
} Trial;

static Result run_script(Subject *subject, const Specimen *specimen) {
  char *path = format_string("%s/candidate-%d.ll", subject->folder, (int)getpid());
  Command command = {.arguments = (const char *[]){subject->options.program, path, NULL},
                     .seconds = (double)SCRIPT_SECONDS_PER_HANG_SECOND * subject->options.seconds,
                     .output_limit = SCRIPT_OUTPUT_LIMIT};
  Buffer text = {0};
  specimen_print(&text, specimen);
  bool is_interesting =
      file_write(path, text.items, text.count, &subject->error) && command_run(&command) == PROCESS_SUCCEEDED;
  command_free(&command);
  vec_free(&text);
  free(path);
  return (Result){.finding.outcome.verdict = is_interesting ? VERDICT_FAILED : VERDICT_PROVED};
}

static Result run_one(const Trial *trial, uint32_t index) {
  Reducer *reducer = trial->reducer;
  Subject *subject = reducer->subject;
  const Specimen *specimen = &trial->specimens[index];
  if (reducer->harness)
    return harness_check(reducer->harness->settings.kind)(reducer->harness, specimen->function);
  if (subject->options.kind == SUBJECT_SCRIPT)
    return run_script(subject, specimen);
  if (specimen->partner)
    return (Result){.finding = {.outcome = check_pair(subject->checker, specimen->function, specimen->partner)}};
  return subject_judge(subject, specimen->function, &trial->products[index],
                       subject->baseline ? &trial->baseline[index] : NULL);
}

// Where only the lightest matters, the specimens come heaviest first.
static uint32_t specimen_of(const Trial *trial, uint32_t job) {
  return trial->testing == TEST_FOR_LIGHTEST ? trial->count - 1 - job : job;
}

static char *name_cause(const Trial *trial, const Specimen *specimen, const Result *result) {
  if (result->finding.outcome.verdict == VERDICT_REFUTED && specimen_weight(specimen) > trial->lightest_match)
    return copy_string(trial->reducer->failure.cause);
  return specimen->partner && result->finding.outcome.verdict == VERDICT_REFUTED
             ? pair_cause(specimen->function, specimen->partner)
             : result_cause(trial->reducer->subject, result);
}

// The reply is the Failure, then its cause.
static void judge(void *state, uint32_t job, Buffer *reply) {
  Trial *trial = state;
  const Specimen *specimen = &trial->specimens[specimen_of(trial, job)];
  const Failure *wanted = trial->testing == TEST_IN_FULL ? NULL : &trial->reducer->failure;
  Checker *checker = trial->reducer->subject->checker;
  checker->options.terse = !specimen->partner;
  if (wanted && !trial->reducer->harness) {
    checker->options.hasty = true;
    checker->options.runs_only = wanted->verdict == VERDICT_FAILED || wanted->from_a_run;
    checker->options.iterations = MIN(checker->options.iterations, HASTY_ITERATIONS);
    checker->ladder.budget = checker->options.budget = MIN(checker->options.budget, HASTY_BUDGET);
  }
  bool is_outdone = trial->testing == TEST_FOR_LIGHTEST && specimen_weight(specimen) > trial->lightest_match;
  Result result =
      is_outdone ? (Result){.finding.outcome.verdict = VERDICT_UNKNOWN} : run_one(trial, specimen_of(trial, job));
  const Outcome *outcome = &result.finding.outcome;
  Failure failure = {result.in_baseline ? VERDICT_PROVED : outcome->verdict,
                     outcome->reason,
                     NULL,
                     result.finding.event.rules,
                     outcome->counterexample ? outcome->counterexample->culprit : 0,
                     outcome->rung <= RUNG_CONCRETE};
  bool needs_cause = verdict_is_failure(failure.verdict) &&
                     (!wanted || (wanted->verdict == failure.verdict && wanted->reason == failure.reason));
  failure.cause = needs_cause ? name_cause(trial, specimen, &result) : copy_string("");
  if (wanted && failures_match(trial->reducer, wanted, &failure))
    trial->lightest_match = MIN(trial->lightest_match, specimen_weight(specimen));
  buffer_append(reply, &failure, sizeof failure);
  buffer_add(reply, failure.cause);
  free(failure.cause);
  result_free(&result);
}

static void collect(void *state, uint32_t job, bool crashed, const Buffer *reply) {
  const Trial *trial = state;
  uint32_t index = specimen_of(trial, job);
  Failure *failure = &trial->failures[index];
  bool blames_engine = trial->reducer->subject->options.kind == SUBJECT_ENGINE && !trial->specimens[index].partner;
  if (crashed) {
    Result result = {.finding.outcome = {.verdict = VERDICT_FAILED, .reason = REASON_CRASH},
                     .signature = breakdown_signature(REASON_CRASH, buffer_string(reply))};
    *failure = (Failure){blames_engine ? VERDICT_FAILED : VERDICT_UNKNOWN,
                         REASON_CRASH,
                         result_cause(trial->reducer->subject, &result),
                         0,
                         0,
                         true};
    result_free(&result);
    return;
  }
  memcpy(failure, reply->items, sizeof *failure);
  failure->cause = copy_string(reply->items + sizeof *failure);
}

static bool transform(Reducer *reducer, Function *const *functions, uint32_t count, const Trial *trial) {
  Subject *subject = reducer->subject;
  bool ran = subject_transform(subject, functions, count, false, trial->products);
  if (ran && subject->baseline && !subject_transform(subject->baseline, functions, count, false, trial->baseline)) {
    subject = subject->baseline;
    ran = false;
  }
  if (!ran)
    reducer->error = subject->error;
  return ran;
}

bool reducer_test(Reducer *reducer, const Specimen *specimens, uint32_t count, Testing testing, Failure *failures) {
  Trial trial = {reducer, specimens, count, testing, NEW(Product, 2 * (size_t)count), NULL, failures, UINT64_MAX};
  trial.baseline = trial.products + count;
  Function **functions = NEW(Function *, count);
  for (uint32_t i = 0; i < count; i++)
    functions[i] = specimens[i].function;
  memset(failures, 0, count * sizeof *failures);
  bool is_script = reducer->subject->options.kind == SUBJECT_SCRIPT;
  bool ran =
      is_script || !count || specimens->partner || reducer->harness || transform(reducer, functions, count, &trial);
  if (ran)
    jobs_run(&(Jobs){count, reducer->workers, &trial, judge, collect});
  reducer->tries += count;
  for (uint32_t i = 0; i < 2 * count; i++)
    product_free(&trial.products[i]);
  free(trial.products);
  free((void *)functions);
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

bool failures_match(const Reducer *reducer, const Failure *wanted, const Failure *found) {
  if (wanted->verdict != found->verdict || wanted->reason != found->reason || wanted->culprit != found->culprit)
    return false;
  bool is_wrong_code = wanted->verdict == VERDICT_REFUTED && wanted->reason != REASON_ROLLBACK;
  SubjectKind kind = reducer->best.partner ? SUBJECT_OPT : reducer->subject->options.kind;
  // A commit sheds the rules that are not at fault, and a description of what changed sharpens as the rest goes.
  if (is_wrong_code && kind == SUBJECT_ENGINE)
    return !(found->rules & ~wanted->rules & ~mark_bit(MARK_MOVE));
  if (is_wrong_code && (kind == SUBJECT_LLC || (!cause_is_exact(wanted->cause) && !cause_is_exact(found->cause))))
    return true;
  return strcmp(wanted->cause, found->cause) == 0;
}
