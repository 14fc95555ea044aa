// Giving a batch of functions to the subject, and counting and handing in what comes of each.
#pragma once

#include "fuzz/campaign/feature_corpus.h"
#include "fuzz/campaign/shared_stats.h"

#define PASS_COMMENT "\n; pass: " // in a pending file whose pipeline came from a seed

typedef struct {
  Subject *subject;
  SharedStats *stats;
  const char *usual_pass; // a failure of any other names its own
  // May be NULL. It is told of each function, by its place in the module, with the features of the change.
  void (*settle)(void *state, uint32_t index, const Features *features, Verdict verdict);
  void *state;
} Trial;

// The passes that genomes were designed for, and that rewriting alone mostly proves.
static inline bool subject_promotes(const Subject *subject) {
  return strstr(subject->options.pass, "codegenprepare") || strstr(subject->options.pass, "typepromotion");
}

Buffer trial_input(const Trial *trial, const Function *f, bool with_batch); // as a file that names its own command
bool trial_run(const Trial *trial, const Module *module); // fails, with the subject's error, if that refuses
