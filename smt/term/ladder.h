// Decides whether an assumption implies a goal, by the cheapest means that can.
#pragma once

#include "smt/term/cache.h"
#include "smt/term/normalizer.h"
#include "smt/term/solver.h"

typedef enum {
  RUNG_SAME_TERMS,
  RUNG_NORMALIZER,
  RUNG_CACHE,
  RUNG_CONCRETE,
  RUNG_ABSTRACT_Z3,
  RUNG_EXACT_Z3,
  RUNG_COUNT
} Rung;

const char *rung_name(Rung rung);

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
  int64_t patience;
  Rung highest; // that was needed since this was last reset
  uint64_t solver_queries;
} Ladder;

void ladder_init(Ladder *ladder);
void ladder_free(Ladder *ladder);
void ladder_begin_check(Ladder *ladder);
bool ladder_prove(Ladder *ladder, Term assumption, Term goal, Effort effort);
SolverAnswer ladder_ask(Ladder *ladder, Term formula, Query query); // straight to Z3
