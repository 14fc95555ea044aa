// Checks that one function refines another.
#pragma once

#include "smt/interpret/replay.h"
#include "smt/window/change.h"

enum { DEFAULT_BUDGET = 30000000, DEFAULT_ITERATIONS = 8, MAX_ITERATIONS = 1000 };

typedef enum {
  AIM_DECIDE,
  AIM_REFUTE,            // tries the last counterexample first, and spends nothing on hard proofs
  AIM_REFUTE_BY_RUNNING, // and what running does not refute is unknown
} Aim;

// The proofs in which Z3 confirms each rewrite.
typedef enum { CONFIRM_COMMITS, CONFIRM_NOTHING, CONFIRM_EVERYTHING } Confirming;

typedef struct {
  uint64_t budget;     // Z3's units of work for one query
  unsigned iterations; // of a loop that induction does not settle
  bool paranoid;       // whole functions go to Z3, with no rewriting and no cache
  bool equivalent;     // refinement in both directions
  bool undef_inputs;   // arguments may be undef
  bool terse;          // only the verdict and the reason matter: no simplest input, no description
  Aim aim;
  Confirming confirming;
  const char *cache_folder, *certificate_folder; // may be NULL
} CheckOptions;

typedef struct {
  uint64_t allowed, spent; // nothing is limited while `allowed` is 0
} WorkBudget;

typedef struct {
  CheckOptions options;
  const char *origin; // the file that a certificate names; may be NULL
  Ladder ladder;
  Refiner refiner;
  Replay replay;
  Model last_counterexample;
  uint64_t last_steps; // that its runs were allowed
  // A fuzzer's budgets of the solver's work. Changed windows have their own, since they are cheap and seldom in vain.
  WorkBudget for_functions, for_windows;
} Checker;

Checker *checker_new(CheckOptions options); // zero takes the default for a budget or a bound
void checker_free(Checker *checker);
uint64_t checker_set_budget(Checker *checker, uint64_t budget); // returns the former one
// One hard function costs as much as thousands of others. A fuzzer calls this for each input, to allow the solver some
// more work; while it is overdrawn, only rewriting proves and only running refutes.
void checker_grant_work(Checker *checker, uint64_t work);
// The functions must share a pool.
Outcome check_pair(Checker *checker, const Function *source, const Function *target);
// `change` is the window of a commit that left the control flow alone, or NULL.
Outcome check_commit(Checker *checker, const Function *before, const Function *after, Change *change);
// Only the concrete runs. Sets the outcome if they refute.
bool check_refutes_by_running(Checker *checker, const Function *source, const Function *target, Outcome *outcome);
// Only lockstep, so that no run hides a wrong proof.
bool check_proves_in_lockstep(Checker *checker, const Function *source, const Function *target);
// Whether it is proved that the function is undefined on every input.
bool check_always_undefined(Checker *checker, const Function *f);
// A byte that a caller sees: one at an address in its object, or with OBJECT_NONE one from that bit of the result on.
typedef struct {
  uint32_t object;
  uint64_t position;
} ObservedByte;
// Those bits of `mask` that are as in `value` on this input, whatever the function chooses.
unsigned check_unchosen_bits(Checker *checker, const Function *f, const Model *input, ObservedByte byte, unsigned value,
                             unsigned mask);
// The whole obligation as SMT-LIB.
bool check_print_smt(Checker *checker, Buffer *out, const Function *source, const Function *target, Error *error);

// For this folder.
bool checker_build_context(const Checker *checker, PairContext *context, const Function *source, const Function *target,
                           Error *error);
static inline bool budget_is_overdrawn(const WorkBudget *budget) {
  return budget->allowed && budget->allowed <= budget->spent;
}
bool proved_abstractly(Checker *checker, PairContext *context); // whole, with products and quotients uninterpreted
Outcome check_by_encoding(Checker *checker, PairContext *context);
// Whether one of the search's candidate counterexamples is a counterexample. With its inputs fixed, only the source's
// choices are left.
bool check_candidates(Checker *checker, const PairContext *context);
void prepare_runs(Checker *checker, PairContext *context);
bool refuted_by_running(Checker *checker, PairContext *context, bool at_length);
bool refuted_by_long_runs(Checker *checker, PairContext *context, const Suggestions *suggestions);
bool refuted_on_plain_inputs(Checker *checker, PairContext *context);
bool refuted_as_before(Checker *checker, PairContext *context); // by the last counterexample
Outcome outcome_from_replay(Checker *checker, Rung rung);
