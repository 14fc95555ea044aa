// Shrinks a function, or a pair, for as long as it fails in the same way.
#pragma once

#include "fuzz/harness/harness.h"

#include <signal.h>

typedef struct {
  Function *function, *partner; // the partner is the target of a pair, or NULL
} Specimen;

// What a reduction must keep of a SubjectResult.
typedef struct {
  Verdict verdict;
  Reason reason;
  Cause cause;
  CoverageSet rules;
  Value culprit;   // in a pair
  bool from_a_run; // no solver was needed to find it
  bool is_sought;  // its cause has the reducer's `sought` text
} Failure;

typedef struct {
  Subject *subject; // for a pair, only its checker is used
  Harness *harness; // if set, its check stands in for the subject
  unsigned workers;
  const volatile sig_atomic_t *interrupted;            // may be NULL
  void (*improved)(void *state, const Specimen *best); // may be NULL
  void *state;
  double deadline;    // 0 for none
  const char *sought; // a part of a cause's text; NULL unless the user chose the failure

  Specimen best; // owned
  Failure failure;
  uint64_t tries;
  bool is_minimal; // no single further edit applies
  Error error;
} Reducer;

// Runs the subject once, and survives its crash. Returns false, with the error set, if it cannot be run.
bool reducer_probe(Reducer *reducer, const Specimen *specimen, Failure *failure);
// The same for each function of a module; `failures` has room for all.
bool reducer_probe_all(Reducer *reducer, Function *const *functions, uint32_t count, Failure *failures);
// Takes `best` and `failure` as they stand. Returns false if the subject could not be run.
bool reduce(Reducer *reducer);
bool failures_match(const Failure *wanted, const Failure *found);
bool reducer_still_fails(Reducer *reducer); // `best`, run in full, has `failure`
void reducer_free(Reducer *reducer);
void specimen_print(Buffer *out, const Specimen *specimen);
Specimen specimen_copy(const Specimen *specimen);
uint32_t specimen_size(const Specimen *specimen); // in instructions
void specimen_free(Specimen *specimen);

// For this folder.
typedef enum {
  TEST_IN_FULL,
  // These look only for the reducer's failure, in haste, and are exact only about the lightest specimen that has it.
  TEST_FOR_ALL_MATCHES, // a heavier one is presumed to have the same cause
  TEST_FOR_LIGHTEST     // a heavier one may be skipped
} Testing;
bool reducer_test(Reducer *reducer, const Specimen *specimens, uint32_t count, Testing testing, Failure *failures);
uint64_t specimen_weight(const Specimen *specimen);
