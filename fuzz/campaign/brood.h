// A brood is a batch of sketches on their way to the subject, as one module.
#pragma once

#include "fuzz/campaign/trial.h"
#include "fuzz/sketch/grow.h"

typedef struct {
  Sketch sketch;
  uint32_t search; // 1 + the place of the search for which it is a smaller input; else 0
  uint32_t parent; // 1 + its place among the family's, if it is a mutant; else 0
  char *path;      // as in Waiting
  bool is_stored, is_seed;
  bool is_out;         // LLVM's verifier refuses it, or the subject leaves it alone
  uint32_t start, end; // of its function in the brood's text
} Candidate;

typedef struct {
  Pool pool;
  const char *preamble;
  uint32_t most, most_lines; // of what it is to hold, roughly
  uint32_t lines;
  VEC(Candidate) candidates;
  Map seen;
  Buffer functions;
} Brood;

static inline bool brood_is_full(const Brood *brood) {
  return brood->candidates.count >= brood->most || brood->lines >= brood->most_lines;
}

// Takes the sketch. Returns NULL if the brood has the same function already.
Candidate *brood_add(Brood *brood, Sketch *sketch);
// Rules out the candidates that the subject does not change, at a fraction of a trial's cost. Returns how many.
uint32_t brood_screen(Brood *brood, Subject *subject);
// Of the candidates that are left; NULL if none is valid. Each function is named after its candidate's place.
Module *brood_read(Brood *brood, Pool *pool);
Candidate *brood_candidate(Brood *brood, const Function *f);
void brood_free(Brood *brood);
