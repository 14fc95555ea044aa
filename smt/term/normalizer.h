// Rewrites terms under assumptions, so that a widened computation and its narrow original become the same term.
// In normal form, a value that is known to fit fewer bits is an extension of the same computation at that width.
#pragma once

#include "smt/term/term.h"

typedef struct {
  Terms *terms;
  Map normal;         // from a term to its normal form
  Map known;          // from a term to an equal one that is simpler
  Map upper;          // from a term to a constant that it does not exceed
  Map visited;        // assumptions, in this pass
  IdList widths;      // at which some operation is known not to wrap
  Equations learned;  // the assumptions in normal form, each with its truth value
  IdList clauses;     // those of them that are disjunctions
  Equations cases;    // the truth values that a split has fixed
  Equations premises; // the facts that the rewrites in progress have relied on, if there is a log
  bool contradiction;
  uint64_t steps;      // terms visited since this was last reset
  uint64_t step_limit; // past which it learns nothing more and splits no case, or 0 for no limit
} Normalizer;

// Returns what is left of the goal: TERM_TRUE if it follows from the assumption.
// Afterwards `learned` holds consequences of the assumption, under which the rest implies the goal.
Term normalizer_reduce(Normalizer *n, Term assumption, Term goal);
bool normalizer_prove_by_cases(Normalizer *n, Term assumption, Term goal);
void normalizer_free(Normalizer *n);

// For the normalizer's own files.
Term normalize(Normalizer *n, Term t);
Term normal_resize(Normalizer *n, Term t, unsigned bits, bool is_signed);
Term normal_binary(Normalizer *n, TermOp op, Term a, Term b);
enum { NO_WIDTH = 1000 };
unsigned value_width(const Normalizer *n, Term t, bool is_signed); // the fewest bits that are known to hold it
Bits value_maximum(Normalizer *n, Term t);
// The fewest bits that are known to hold the result over the integers, or NO_WIDTH.
unsigned result_width(Normalizer *n, TermOp op, bool is_signed, Term a, Term b);
bool known_not_to_wrap(Normalizer *n, TermOp predicate, unsigned bits, bool is_signed, Term a,
                       Term b);                                      // with both resized
Term linear_difference(Normalizer *n, Term a, Term b);               // a - b as a canonical sum
void rely_on_false(Normalizer *n, TermOp predicate, Term a, Term b); // adds a premise
// Logs a lemma that rests on the premises from `first` on, and takes them off the list.
void log_conclusion(Normalizer *n, Law law, Equation conclusion, Term subject, uint32_t first);
void justify_difference(Normalizer *n, Term a, Term b, Term difference); // logs why a - b is that sum
