#include "fuzz/harness/harness.h"

static const char *const names[HARNESS_COUNT] = {"engine",    "transaction", "semantics", "paranoid",
                                                 "roundtrip", "boundary",    "optimizer", "values"};

const char *harness_name(HarnessKind kind) { return names[kind]; }

HarnessKind harness_named(const char *name) {
  HarnessKind kind = 0;
  while (kind < HARNESS_COUNT && strcmp(names[kind], name) != 0)
    kind++;
  return kind;
}

void harness_open(Harness *harness, const HarnessSettings *settings, bool terse) {
  *harness = (Harness){.settings = *settings};
  CheckOptions options = {.budget = settings->budget ? settings->budget : FUZZ_BUDGET,
                          .iterations = FUZZ_ITERATIONS,
                          .paranoid = settings->paranoid,
                          .confirming = settings->confirming,
                          .terse = terse};
  options.cache_folder = *settings->cache ? harness->settings.cache : NULL;
  harness->checker = checker_new(options);
  harness->second_opinion = checker_new((CheckOptions){
      .budget = options.budget, .iterations = 2, .paranoid = true, .confirming = CONFIRM_NOTHING, .terse = terse});
  harness->subject =
      (Subject){.options.kind = &engine_subject, .checker = harness->checker, .validator.checker = harness->checker};
  harness->subject.validator.options =
      (ValidatorOptions){.snapshots = true,
                         .paranoid_every = settings->paranoid ? 0 : SECOND_OPINION_EVERY,
                         .second_opinion = harness->second_opinion};
}

void harness_close(Harness *harness) {
  validator_free(&harness->subject.validator);
  checker_free(harness->checker);
  checker_free(harness->second_opinion);
}

const Target *harness_configure(Harness *harness, const Genome *genome) {
  const HarnessSettings *settings = &harness->settings;
  unsigned traits = genome->header.traits, own_passes = PASSES_ALL & ~(unsigned)genome->header.skipped_passes;
  if (!own_passes)
    own_passes = PASSES_ALL;
  SubjectOptions *options = &harness->subject.options;
  options->engine =
      (PromoteOptions){settings->target < 0 ? genome_target(genome) : &targets[settings->target],
                       settings->passes ? settings->passes : own_passes, settings->stress || (traits & TRAIT_STRESS),
                       settings->lower || (traits & TRAIT_LOWER), settings->plant};
  options->exercise = settings->exercise || settings->kind == HARNESS_TRANSACTION || (traits & TRAIT_EXERCISE);
  return options->engine.target;
}

SubjectResult check_engine(Harness *harness, const Function *f) { return judge_engine(&harness->subject, f); }

SubjectResult checker_fault(const char *what, const char *source, const char *target) {
  return (SubjectResult){
      .check.outcome = outcome_of(VERDICT_FAILED, REASON_NONE, "%s\n; source\n%s\n; target\n%s", what, source, target),
      .signature = copy_string(what)};
}
