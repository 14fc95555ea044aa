// Looks for values of the symbols that make a formula true, without the solver.
#pragma once

#include "smt/term/term.h"

typedef struct {
  Map places; // from the hash of an input symbol to 1 + the place of its value
  VEC(Bits) values;
  uint64_t run; // decides the values that have not been set
} Valuation;

// Gives up once it has evaluated about `work` terms.
bool valuation_search(Valuation *found, const Terms *terms, Term formula, uint64_t work);
Oracle valuation_oracle(Valuation *valuation);
void valuation_free(Valuation *valuation);
bool formula_is_easily_true(const Terms *terms, Term formula);
