// Our engine as a subject. Nothing here may need LLVM, which a fuzz target for the engine does not link.
#include "fuzz/subject/exercise.h"
#include "fuzz/subject/subject.h"

static CheckResult exercise(Subject *subject, Function *f) {
  exercise_transaction(f, validator_begin(&subject->validator, f), subject->options.engine.plant);
  return validator_end(&subject->validator);
}

SubjectResult judge_engine(Subject *subject, const Function *f) {
  PromoteOptions options = subject->options.engine;
  if (!options.target)
    options.target = target_for_module(f->module, &subject->error);
  Function *promoted = function_clone(f);
  uint64_t commits = subject->validator.tally.commits;
  SubjectResult result = {0};
  if (subject->options.exercise)
    result.check = exercise(subject, promoted);
  if (!subject->options.exercise || result.check.outcome.verdict == VERDICT_PROVED)
    result.check = validator_promote(&subject->validator, promoted, &options, subject->counts);
  result.changed = subject->validator.tally.commits != commits;
  if (result.check.outcome.verdict == VERDICT_FAILED)
    result.signature = breakdown_signature(result.check.outcome.reason, result.check.outcome.detail);
  if (result.check.after)
    function_free(promoted);
  else
    result.check.after = promoted;
  return result;
}

// The engine runs as it is judged, so all that can go wrong beforehand is that it has no target.
static bool transform(Subject *subject, Function *const *functions, uint32_t count, bool whole,
                      SubjectOutput *outputs) {
  (void)count, (void)whole, (void)outputs;
  return subject->options.engine.target || target_for_module(functions[0]->module, &subject->error);
}

static SubjectResult judge(Subject *subject, const Function *f, const SubjectOutput *output) {
  (void)output;
  return judge_engine(subject, f);
}

static void add_rules(Buffer *out, CoverageSet rules) {
  // These accompany other rules, and name a cause only on their own.
  CoverageSet companions = coverage_bit(COVER_MOVE);
  if (rules & ~companions)
    rules &= ~companions;
  for (CoveragePoint point = 0; point < COVER_RULE_COUNT; point++)
    if (rules & coverage_bit(point))
      buffer_printf(out, "%s%s", rules & (coverage_bit(point) - 1) ? ", " : " in ", coverage_point_name(point));
}

static CauseKind explain(Buffer *out, const SubjectResult *refuted) {
  const CheckResult *check = &refuted->check;
  if (check->outcome.reason == REASON_ROLLBACK) {
    // The value's name differs from one input to the next.
    const char *detail = check->outcome.detail, *name = strstr(detail, " of %");
    buffer_append(out, detail, name ? (size_t)(name - detail) : strlen(detail));
    return CAUSE_ROLLBACK;
  }
  buffer_add(out, "wrong code");
  add_rules(out, check->event.rules);
  return CAUSE_RULES;
}

static void describe(Buffer *out, const Subject *subject) {
  buffer_add(out, "widen's engine");
  if (subject->options.engine.plant)
    buffer_printf(out, " with the planted fault %s", plant_name(subject->options.engine.plant));
}

static void print_options(Buffer *out, const SubjectOptions *options) {
  const PromoteOptions *engine = &options->engine;
  if (engine->passes != PASSES_ALL) {
    buffer_add(out, " --passes ");
    passes_print(out, engine->passes);
  }
  if (engine->stress)
    buffer_add_word(out, "--stress");
  if (engine->lower)
    buffer_add_word(out, "--lower");
  if (engine->plant) {
    buffer_add_word(out, "--plant");
    buffer_add_word(out, plant_name(engine->plant));
  }
  if (options->exercise)
    buffer_add_word(out, "--exercise");
}

static void print_command(Buffer *out, const Subject *subject, const Module *module) {
  (void)module;
  buffer_add(out, "widen check");
  subject_print_options(out, &subject->options);
}

const SubjectKind engine_subject = {
    .name = "engine",
    .takes_engine_options = true,
    .has_transactions = true,
    .is_instrumented = true,
    .runs_in_judge = true,
    .print_options = print_options,
    .describe = describe,
    .transform = transform,
    .judge = judge,
    .explain = explain,
    .print_command = print_command,
};
