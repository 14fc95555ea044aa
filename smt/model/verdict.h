// What a check found.
#pragma once

#include "engine/support/buffer.h"
#include "smt/solver/rung.h"

typedef enum {
  VERDICT_UNKNOWN, // zero, so that an outcome which nobody set claims nothing
  VERDICT_PROVED,
  VERDICT_BOUNDED,
  VERDICT_UNSUPPORTED,
  VERDICT_REFUTED,
  VERDICT_FAILED,
  VERDICT_COUNT
} Verdict;

extern const Verdict verdicts_best_first[VERDICT_COUNT];
bool verdict_is_worse(Verdict verdict, Verdict other);

typedef enum {
  REASON_NONE,
  REASON_VALUE,
  REASON_POISON,
  REASON_UNDEF,
  REASON_UB,
  REASON_MEMORY,
  REASON_ROLLBACK,
  REASON_CRASH,
  REASON_HANG,
  REASON_INVALID_IR,
  REASON_CHECKER, // Z3 refutes a step of our own proof
  REASON_TERMINATION,
  REASON_COUNT
} Reason;

const char *verdict_name(Verdict verdict);
const char *reason_name(Reason reason); // NULL for REASON_NONE
static inline bool verdict_is_failure(Verdict verdict) {
  return verdict == VERDICT_REFUTED || verdict == VERDICT_FAILED;
}

typedef struct {
  char *name, *type, *value;
  bool irrelevant; // the failure shows with other values too
} CounterexampleInput;

// All of it is text, so it outlives the functions.
typedef struct {
  VEC(CounterexampleInput) inputs; // the arguments, then objects, memory and the results of calls
  char *source, *target;           // what each side does
  char *first_difference;          // may be NULL
  uint32_t culprit;                // the target's instruction at which the two first part
} Counterexample;

// A verdict, with all that explains it.
typedef struct {
  Verdict verdict;
  Reason reason;
  Rung rung;
  bool confirmed;     // of a proof: by Z3, in every rewrite
  bool out_of_budget; // more work might have decided it
  char *detail;       // may be NULL
  char *obstacle;     // what left it undecided, in words that like cases share; NULL if the detail says no more
  Counterexample *counterexample;
} Outcome;

static inline Outcome outcome_proved(Rung rung) { return (Outcome){.verdict = VERDICT_PROVED, .rung = rung}; }
Outcome outcome_of(Verdict verdict, Reason reason, const char *format, ...) PRINTF_LIKE(3);
Outcome outcome_undecided(Verdict verdict, const char *obstacle, const char *format, ...) PRINTF_LIKE(3);
const char *outcome_obstacle(const Outcome *outcome); // NULL if it is decided
Outcome outcome_copy(const Outcome *outcome);
void outcome_free(Outcome *outcome);
void counterexample_print(Buffer *out, const Counterexample *counterexample, const char *indent);
