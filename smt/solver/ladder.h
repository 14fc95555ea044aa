// Decides whether an assumption implies a goal, by the cheapest means that can.
#pragma once

#include "smt/solver/kernel.h"
#include "smt/solver/rung.h"
#include "smt/solver/solver.h"
#include "smt/term/normalizer.h"

typedef enum {
  EFFORT_REWRITE, // no solver
  EFFORT_BRIEF,   // for a guess that may well be wrong
  EFFORT_FULL,
} Effort;

typedef struct {
  Terms terms;
  Normalizer normalizer;
  Cache cache;
  Solver *solver;
  bool paranoid;   // Z3 on the exact formula, and nothing else
  uint64_t budget; // for one query
  // What one check may still lose on queries that Z3 does not decide. It keeps a hopeless check from going on for
  // hours.
  int64_t wasted_work_left;
  int64_t wasted_steps_left; // the same for the normalizer's attempts that fail
  Rung highest;              // that was needed since this was last reset
  uint64_t solver_queries;
  Derivation log; // while the terms keep it, Z3 confirms each rewrite on which a proof rests
  Kernel kernel;
  bool unconfirmed;  // some rewrite of the proof in progress was not
  bool contradicted; // Z3 has refuted one, since this was last reset
} Ladder;

// How far a proof has come, so that what an attempt added can be dropped if it fails.
typedef struct {
  uint32_t cited, described;
  bool unconfirmed;
} ProofMark;

void ladder_init(Ladder *ladder);
ProofMark ladder_mark(const Ladder *ladder);
void ladder_abandon(Ladder *ladder, ProofMark mark);
void ladder_free(Ladder *ladder);
void ladder_begin_check(Ladder *ladder);
bool ladder_can_speculate(
    const Ladder *ladder); // whether this check has work to spare for goals that it can do without
// Whether a proof may rest on a law that Z3 is never asked about.
static inline bool ladder_trusts_rewriting(const Ladder *ladder) { return !ladder->terms.log && !ladder->paranoid; }
bool ladder_prove(Ladder *ladder, Term assumption, Term goal, Effort effort);
bool ladder_finds_model(Ladder *ladder, Term formula);              // briefly, and as no part of a proof
SolverAnswer ladder_ask(Ladder *ladder, Term formula, Query query); // straight to Z3
