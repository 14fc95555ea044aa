// Giving a batch of functions to the subject, and counting and handing in what comes of each.
#pragma once

#include "fuzz/campaign/feature_corpus.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/campaign/shared_stats.h"

#define PASS_COMMENT "\n; pass: " // in a pending file whose pipeline came from a seed

typedef struct {
  uint32_t index;    // its place in the module
  Features features; // of the change
  Verdict verdict;
  Cost cost; // of judging it, and more if that came to nothing
} Judged;

typedef struct {
  Subject *subject;
  SharedStats *stats;
  const char *usual_pass; // a failure of any other names its own
  // It is told of each function, and returns whether the rest are to be judged. Those that are not do not count.
  bool (*settle)(void *state, const Judged *judged);
  void *state;
} Trial;

// The passes that genomes were designed for, and that rewriting alone mostly proves.
static inline bool subject_promotes(const Subject *subject) {
  return strstr(subject->options.pass, "codegenprepare") || strstr(subject->options.pass, "typepromotion");
}

// Of the solver's work for each function. Rewriting alone proves little of what other passes do.
static inline uint64_t subject_allowance(const Subject *subject) {
  return subject->options.kind->runs_pass && !subject_promotes(subject) ? FUZZ_BUDGET : SOLVER_WORK_PER_INPUT;
}

Buffer trial_input(const Trial *trial, const Function *f, bool with_batch); // as a file that names its own command
bool trial_run(const Trial *trial, const Module *module); // fails, with the subject's error, if that refuses
