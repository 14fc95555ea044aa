// Results for people.
#pragma once

#include "smt/watch.h"

// The lines that differ, marked - and +, with a little context.
void print_function_diff(Buffer *out, const Function *before, const Function *after, const char *indent);
void print_verdict(Buffer *out, const Outcome *outcome);                                         // "refuted (poison)"
void print_event(Buffer *out, const Function *f, const TxnEvent *event, const Outcome *outcome); // one line of a trace
// What follows the verdict: the transaction, the explanation, the diff and the counterexample.
void print_finding(Buffer *out, const Finding *finding, const char *indent);
void print_rungs(Buffer *out, const Tally *tally);
void print_marks(Buffer *out, const MarkCounts *counts);
// Replaces what is not valid UTF-8, and control characters other than tabs and newlines.
char *clean_text(const char *text);
void add_escaped(Buffer *out, const char *text);                      // for HTML and XML
void add_fenced(Buffer *out, const char *language, const char *text); // a Markdown block that no text can break out of
