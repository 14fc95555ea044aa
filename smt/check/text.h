// Results for people.
#pragma once

#include "smt/check/validator.h"

// The lines that differ, marked - and +, with a little context.
void print_function_diff(Buffer *out, const Function *before, const Function *after, const char *indent);
void print_verdict(Buffer *out, const Outcome *outcome);                                         // "refuted (poison)"
void print_event(Buffer *out, const Function *f, const TxnEvent *event, const Outcome *outcome); // one line of a trace
// What follows the verdict: the transaction, the explanation, the diff and the counterexample.
void print_check_result(Buffer *out, const CheckResult *check, const char *indent);
void print_rungs(Buffer *out, const Tally *tally);
void print_coverage(Buffer *out, const CoverageCounts *counts);
