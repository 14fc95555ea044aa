// Our engine as a subject. Apart from subject.c, so that a fuzz target need not link LLVM.
#include "fuzz/subject/exercise.h"
#include "fuzz/subject/subject.h"

static Finding exercise(Subject *subject, Function *f) {
  exercise_transaction(f, watch_begin(&subject->watch, f), subject->options.engine.plant);
  return watch_end(&subject->watch);
}

Result judge_engine(Subject *subject, const Function *f) {
  PromoteOptions options = subject->options.engine;
  if (!options.target)
    options.target = target_for_module(f->module, &subject->error);
  Function *promoted = function_clone(f);
  uint64_t commits = subject->watch.tally.commits;
  Result result = {0};
  if (subject->options.exercise)
    result.finding = exercise(subject, promoted);
  if (result.finding.outcome.verdict == VERDICT_PROVED)
    result.finding = watch_promote(&subject->watch, promoted, &options, subject->counts);
  result.changed = subject->watch.tally.commits != commits;
  if (result.finding.outcome.verdict == VERDICT_FAILED)
    result.signature = breakdown_signature(result.finding.outcome.reason, result.finding.outcome.detail);
  if (result.finding.after)
    function_free(promoted);
  else
    result.finding.after = promoted;
  return result;
}

void result_free(Result *result) {
  finding_free(&result->finding);
  free(result->signature);
  *result = (Result){0};
}
