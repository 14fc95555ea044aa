// Small expressions over a rule's constants, each with its value on every example. They are only guesses, which the
// checker has to confirm.
#pragma once

#include "smt/generalize/draft.h"

enum { MAX_CONSTANT_ARGUMENTS = 4, MAX_EXAMPLES = 192, EXAMPLE_WORDS = MAX_EXAMPLES / 64, MAX_TERM_SIZE = 4 };

typedef struct {
  uint64_t words[EXAMPLE_WORDS];
} ExampleSet;

static inline bool example_is_in(const ExampleSet *set, uint32_t i) { return set->words[i / 64] >> i % 64 & 1; }
static inline void example_add(ExampleSet *set, uint32_t i, bool is_in) {
  set->words[i / 64] |= (uint64_t)is_in << i % 64;
}

typedef struct {
  Widths widths;
  Bits arguments[MAX_CONSTANT_ARGUMENTS];
} Example;

typedef struct {
  Opcode op;             // OP_ARGUMENT and OP_CONSTANT are leaves
  uint32_t of[2];        // earlier terms; or which leaf it is
  unsigned letter;       // of its type
  unsigned size, weight; // the weight is more for what people seldom write
  bool is_constant;      // it has no argument in it
  ExampleSet poison;
  Bits values[MAX_EXAMPLES];
} ConstantTerm;

typedef struct {
  const Pattern *pattern;
  IdList slots;            // of the arguments
  VEC(Example) examples;   // the first is the original
  VEC(ConstantTerm) terms; // the smallest first; no two agree on all examples
  uint32_t small_terms;    // those that follow were made for terms_matching
  Map distinct;
} ConstantTerms;

void terms_enumerate(ConstantTerms *t);
void terms_evaluate_from(ConstantTerms *t, uint32_t first_example); // after examples were added
// At most `most` terms with an argument in them that have the slot's value in the original, the smallest first.
IdList terms_matching(ConstantTerms *t, const Slot *slot, uint32_t most);
// Adds the instructions that compute it, each after a newline, unless `printed` has them. The caller frees its name.
char *term_print(Buffer *out, const ConstantTerms *t, uint32_t index, Map *printed);
void terms_free_all(ConstantTerms *t);
