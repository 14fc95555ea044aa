// Proves a rule for all its widths at once, over the integers.
#pragma once

#include "smt/rules/rule.h"

typedef struct {
  bool proved;
  char *obstacle;                    // unless it is proved
  uint64_t hint[MAX_GENERIC_WIDTHS]; // widths at which the lemmas allow it to be wrong; all 0 if there are none
  StringList scripts;                // on each of which Z3 answered unsat
} WidthProof;

// It heeds the checker's budget, and its options for equivalence and undef.
WidthProof prove_every_width(const Rule *rule, Checker *checker);
// The model of an abstraction proves nothing, but its widths are worth a try if they are real ones.
void width_proof_add_hint(const WidthProof *proof, const Generic *generic, WidthsList *list);
void width_proof_free(WidthProof *proof);
