// Checks that one function refines another.
#pragma once

#include "smt/run/replay.h"
#include "smt/simulate/refine.h"

enum { DEFAULT_BUDGET = 30000000, DEFAULT_ITERATIONS = 8, MAX_ITERATIONS = 1000 };

typedef struct {
  uint64_t budget;     // Z3's units of work for one query
  unsigned iterations; // of a loop that induction does not settle
  bool paranoid;       // whole functions go to Z3, with no rewriting and no cache
  bool equivalent;     // refinement in both directions
  bool terse;          // only the verdict and the reason matter: no simplest input, no description
  bool hasty;          // only a refutation matters: tries the last counterexample first, and no hard proof
  bool runs_only;      // no hard query: what running does not refute is unknown
  const char *cache_folder;
} CheckOptions;

typedef struct {
  uint64_t allowed, spent;
} Ration;

typedef struct {
  CheckOptions options;
  Ladder ladder;
  Refiner refiner;
  Replay replay;
  Scenario last_counterexample;
  // A fuzzer's rations of the solver's work. Changed windows have their own, since they are cheap and seldom in vain.
  Ration for_functions, for_windows;
} Checker;

Checker *checker_new(CheckOptions options); // zero takes the default for a budget or a bound
void checker_free(Checker *checker);
// One hard function costs as much as thousands of others. A fuzzer calls this for each input, to allow the solver some
// more work; while it is overdrawn, only rewriting proves and only running refutes.
void checker_ration(Checker *checker, uint64_t work);
// The functions must share a pool.
Outcome check_pair(Checker *checker, const Function *source, const Function *target);
// Only the concrete runs. Sets the outcome if they refute.
bool check_refutes_by_running(Checker *checker, const Function *source, const Function *target, Outcome *outcome);
// Whether it is proved that the function is undefined on every input.
bool check_always_undefined(Checker *checker, const Function *f);
// The whole obligation as SMT-LIB.
bool check_print_smt(Checker *checker, Buffer *out, const Function *source, const Function *target, Error *error);

// For this folder: the rungs that take the whole function.
Outcome check_by_encoding(Checker *checker, World *world);
// Whether one of the search's suspects is a counterexample. With its inputs fixed, only the source's choices are left.
bool check_suspects(Checker *checker, const World *world);
Outcome outcome_from_replay(Checker *checker, Rung rung);
