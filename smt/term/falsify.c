#include "smt/term/falsify.h"

#include "engine/support/random.h"

enum { CONCRETE_RUNS = 64 };

// A symbol keeps its value within a run, so that symbols are functions. The runs take turns at the kinds of input that
// satisfy the usual assumptions: little poison, large objects, and addresses just inside them.
static Bits answer_at_random(void *state, const InputSymbol *input) {
  enum { BASE = 64, SMALL_SIZE = 64, SMALL_OFFSET = 8, OFTEN = 50, SELDOM = 5 };
  uint64_t run = *(const uint64_t *)state;
  Random random = {hash_bytes(input, sizeof *input) + run};
  if (input->kind == SYMBOL_OBJECT_BASE)
    return BASE;
  if (input->kind == SYMBOL_OBJECT_SIZE)
    return run % 4 ? bits_mask(input->bits) >> 1 : random_below(&random, SMALL_SIZE);
  if (input->bits == 1)
    return random_percent(&random, run % 2 ? OFTEN : SELDOM);
  return run % 3 ? random_boundary_bits(&random, input->bits) : BASE + random_below(&random, SMALL_OFFSET);
}

bool formula_is_easily_true(const Terms *terms, Term formula) {
  IdList order = {0};
  TermValues values = {0};
  bool is_true = false;
  terms_under(terms, formula, &order);
  for (uint64_t run = 0; run < CONCRETE_RUNS && !is_true; run++) {
    terms_evaluate(terms, &order, (Oracle){answer_at_random, &run}, &values);
    is_true = values.items[formula];
  }
  vec_free(&order);
  vec_free(&values);
  return is_true;
}
