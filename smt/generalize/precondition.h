// Learns a precondition: comparisons that hold of the original, of as many right examples as can be, and of no wrong
// one.
#pragma once

#include "smt/generalize/terms.h"

typedef struct {
  Predicate predicate;
  uint32_t left, right;
  ExampleSet holds;
} Comparison;

typedef VEC(Comparison) Comparisons;

typedef struct {
  ExampleSet good, bad;
} Labels;

bool learn_precondition(const ConstantTerms *t, const Labels *labels, Comparisons *precondition);
unsigned comparison_weight(const ConstantTerms *t, const Comparison *c);
