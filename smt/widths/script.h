// An SMT-LIB script that holds a formula and instances of lemmas. Every instance is true, so which are chosen affects
// only what can be proved, and the code that chooses them is not trusted.
#pragma once

#include "smt/widths/formula.h"
#include "smt/widths/lemmas.h"

typedef enum {
  USE_CONGRUENCE = 1 << 0, // what is equal in its low bits
  USE_BITS = 1 << 1,       // single bits, at the positions where two values may differ
  USE_PAIRS = 1 << 2,      // relations between two shifts or products, and between masks and arithmetic
} LemmaUse;

typedef struct {
  Formulas *f;
  Buffer text;
  IdList terms; // those that it defines, operands first
  Map defined, instances;
  const IdList *widths; // of the rule's types
  Map unwrapped;
  unsigned uses;
} Script;

// Returns a script that is unsatisfiable only if the formula is. The caller frees it.
char *script_for(Formulas *f, IntTerm formula, const IdList *widths, unsigned uses);

// For this folder.
enum { MAX_INSTANCES = 6000 };

void script_define(Script *s, IntTerm t);
void script_instantiate(Script *s, WidthLemma lemma, const IntTerm *arguments, size_t count);
#define INSTANTIATE(s, lemma, ...)                                                                                     \
  script_instantiate(s, LEMMA_##lemma, (IntTerm[]){__VA_ARGS__}, COUNT_OF(((IntTerm[]){__VA_ARGS__})))
void script_state_power(Script *s, IntTerm exponent);                // its value, if the exponent is a small numeral
void script_state_bit(Script *s, IntTerm numeral, IntTerm position); // for which positions it is set
static inline bool script_is_full(const Script *s) { return s->instances.count > MAX_INSTANCES; }

typedef struct {
  IntTerm first, end; // `end` is 0 if the ones go on for ever
} OnesRun;

bool looks_like_run(Formulas *f, IntTerm t, OnesRun *run); // of ones, as a mask is
IntTerm unwrapped(Script *s, IntTerm t, IntTerm k);        // a plainer term with the same low `k` bits
void add_congruences(Script *s);
void add_bits(Script *s, uint32_t formula_terms);
void add_arithmetic(Script *s);
