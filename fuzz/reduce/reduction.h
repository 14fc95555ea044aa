// A user's file on its way through the reducer: finding a failure in it, and confirming what is left.
#pragma once

#include "fuzz/reduce/reduce.h"

typedef struct {
  SubjectOptions subject;
  CheckOptions check;
  bool names_passes; // the user chose the engine's drivers
  unsigned workers;
  // Which failures count. Each may be zero.
  const char *function;
  Reason reason;
  const char *cause; // a part of its text
} ReductionOptions;

typedef struct {
  ReductionOptions options;
  const char *file; // once an error is about it
  Pool pool;
  Module *module;
  Checker *checker;
  Subject subject;
  char *pipeline; // that the subject runs in place of the user's, for a failure that was taken from a step; or NULL
  Reducer reducer;
  Error error;
} Reduction;

// Reads IR or a fuzzer's input, and makes the smallest failure in it the reducer's `best`, which is empty if there is
// none. It must be closed even if this fails.
bool reduction_open(Reduction *r, const ReductionOptions *options, const char *file);
void reduction_close(Reduction *r);
bool reduction_is_repeatable(Reduction *r);
Buffer reduction_text(const Reduction *r, const Specimen *specimen);
bool reduction_confirm(Reduction *r, const Buffer *text); // reads it back, and checks it in full
