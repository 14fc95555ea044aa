// What a check found.
#pragma once

#include "smt/term/ladder.h"

typedef enum {
  VERDICT_PROVED,
  VERDICT_BOUNDED,
  VERDICT_UNSUPPORTED,
  VERDICT_UNKNOWN,
  VERDICT_REFUTED,
  VERDICT_FAILED,
  VERDICT_COUNT
} Verdict; // from best to worst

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
  REASON_COUNT
} Reason;

const char *verdict_name(Verdict verdict);
const char *reason_name(Reason reason); // NULL for REASON_NONE
static inline bool verdict_is_failure(Verdict verdict) { return verdict >= VERDICT_REFUTED; }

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

typedef struct {
  Verdict verdict;
  Reason reason;
  Rung rung;
  char *detail; // may be NULL
  Counterexample *counterexample;
} Outcome;

Outcome outcome_of(Verdict verdict, Reason reason, const char *format, ...) PRINTF_LIKE(3);
Outcome outcome_copy(const Outcome *outcome);
void outcome_free(Outcome *outcome);
void counterexample_print(Buffer *out, const Counterexample *counterexample, const char *indent);
