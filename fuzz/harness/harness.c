#include "fuzz/harness/harness.h"

static const char *const names[HARNESS_COUNT] = {"engine", "transaction", "semantics", "paranoid", "roundtrip"};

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
                          .terse = terse};
  options.cache_folder = *settings->cache ? harness->settings.cache : NULL;
  harness->checker = checker_new(options);
  harness->second_opinion =
      checker_new((CheckOptions){.budget = options.budget, .iterations = 2, .paranoid = true, .terse = terse});
  harness->subject = (Subject){.checker = harness->checker, .watch.checker = harness->checker};
  harness->subject.watch.options = (WatchOptions){.snapshots = true,
                                                  .paranoid_every = settings->paranoid ? 0 : SECOND_OPINION_EVERY,
                                                  .second_opinion = harness->second_opinion};
}

void harness_close(Harness *harness) {
  watch_free(&harness->subject.watch);
  checker_free(harness->checker);
  checker_free(harness->second_opinion);
}

const Target *harness_configure(Harness *harness, const Genome *genome) {
  const HarnessSettings *settings = &harness->settings;
  unsigned traits = genome->header.traits, own_passes = PASSES_ALL & ~(unsigned)genome->header.skipped_passes;
  SubjectOptions *options = &harness->subject.options;
  options->engine = (PromoteOptions){settings->target < 0 ? genome_target(genome) : &targets[settings->target],
                                     settings->passes ? settings->passes
                                     : own_passes     ? own_passes
                                                      : PASSES_ALL,
                                     settings->stress || (traits & TRAIT_STRESS),
                                     settings->lower || (traits & TRAIT_LOWER), settings->plant};
  options->exercise = settings->exercise || settings->kind == HARNESS_TRANSACTION || (traits & TRAIT_EXERCISE);
  return options->engine.target;
}

Result check_engine(Harness *harness, const Function *f) { return judge_engine(&harness->subject, f); }
