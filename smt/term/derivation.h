// The log of how a term was rewritten, or a goal proved. Nothing in it is believed: smt/solver/kernel.c checks it.
#pragma once

#include "engine/support/memory.h"

typedef uint32_t Term; // 0 is no term

// A law only tells the kernel how general a lemma to try. A step under the wrong law is slower, never unsound.
typedef enum {
  LAW_FOLD,
  LAW_COMMUTE,
  LAW_NEUTRAL,
  LAW_ABSORB,
  LAW_SAME_OPERANDS,
  LAW_COMPLEMENT,
  LAW_CAST_OF_CAST,
  LAW_CHOICE,
  LAW_DISTINCT_OFFSETS,
  LAW_ASSOCIATE,
  LAW_CONSEQUENCE, // of a fact
  LAW_PUSH_TRUNC,
  LAW_NARROW_ARITHMETIC,
  LAW_NARROW_BITWISE,
  LAW_NARROW_SHIFT,
  LAW_NARROW_DIVISION,
  LAW_NARROW_COMPARE,
  LAW_NON_NEGATIVE,
  LAW_RANGE,
  LAW_FITS,
  LAW_FITS_SIGN_EXTENDED,
  LAW_DISTRIBUTE, // an extension, over an operation that does not wrap
  LAW_SCALE,      // a shift is a product
  LAW_LINEAR,
  LAW_SOLVED, // what rewriting left to Z3
  LAW_COUNT
} Law;

typedef struct {
  Term left, right;
} Equation;

typedef VEC(Equation) Equations;

typedef enum {
  STEP_LEMMA, // the premises, each established before, imply the conclusion
  STEP_SPLIT, // a proof follows that assumes the conclusion, which fixes a truth value; then one for the other value
  STEP_DONE,  // the goal is established in this case
} StepKind;

typedef struct {
  StepKind kind;
  Law law;
  Equation conclusion;
  Term arbitrary[3]; // the lemma holds whatever these are
  uint32_t first_premise, premise_count;
} ProofStep;

typedef struct {
  VEC(ProofStep) steps;
  Equations premises;
} Derivation;
