// A step of a derivation, cut loose from its terms. Whatever is cut off becomes a variable, which can only make the
// lemma more general, so a proof of it confirms the step.
#pragma once

#include "smt/term/term.h"

typedef enum {
  CUT_AT_OPERANDS,   // the terms that the step calls arbitrary
  CUT_IN_EXTENSIONS, // what they are extensions of
  CUT_IN_CASTS,      // what they are casts and complements of
  CUT_AT_SUMMANDS,   // whatever is no sum or product
  CUT_DEEP,
  CUT_NOWHERE,
} CutDepth;

typedef enum { KEEP_CONSTANTS, KEEP_UNITS, KEEP_NO_CONSTANTS } KeptConstants; // the units are 0, 1 and all ones

typedef struct {
  // The last is true where the lemma fails. An operand is 1 + its place here, and a variable is a symbol with no
  // operand.
  VEC(TermNode) nodes;
  Map places, cut; // by term
} Lemma;

void lemma_extract(Lemma *lemma, const Terms *terms, const Derivation *log, const ProofStep *step, CutDepth depth,
                   KeptConstants kept);
Term lemma_violation(const Lemma *lemma, Terms *terms); // resets the terms, and builds it with no rewriting
void lemma_free(Lemma *lemma);

// A lemma with its widths and constants left open. All that is kept of them is their order and the relations below, so
// a proof of the shape holds for every lemma that has it.
enum { MAX_SHAPE_NODES = 60 };

typedef enum {
  CONSTANT_NEGATIVE = 1 << 0,
  CONSTANT_ZERO = 1 << 1,
  CONSTANT_SHORTEST = 1 << 2,     // it needs all of `length`
  CONSTANT_POWER_OF_TWO = 1 << 3, // of those that are shortest and not negative
  CONSTANT_MASK = 1 << 4,         // likewise
  CONSTANT_UNKNOWN = 1 << 5,      // only relations say anything of it
} ConstantTrait;

typedef struct {
  uint8_t op, width; // a width is given by its rank; rank 0 is one bit
  uint8_t operands[3];
  uint8_t length, traits; // of a constant: a width that holds it, as a signed number only if it is negative
} ShapeNode;

typedef enum {
  WIDTH_IS_NEXT,       // a is one more than b
  WIDTH_EXCEEDS_NEXT,  // a is more than that
  WIDTH_IS_SUM,        // a = b + c
  WIDTH_EXCEEDS_SUM,   // a > b + c
  WIDTH_IS_SUM_LESS_1, // a = b + c - 1
  CONSTANT_IS_WIDTH,   // the node a has the width b as its value
  MASK_IS_WIDTH,       // the largest number of the width a is the width b
  CONSTANT_IS_LESS,    // as unsigned numbers, the node a is less than the node b
  CONSTANT_IS_EQUAL,
} RelationKind;

typedef struct {
  uint8_t kind, a, b, c;
} Relation;

typedef struct {
  VEC(ShapeNode) nodes;
  VEC(Relation) relations;
  unsigned width_count;
} Shape;

// What is kept besides the order of the widths. Each makes the shape stronger, and rarer.
typedef enum {
  DETAIL_SUMS = 1 << 0,  // how the widths of the factors of a product or a shift add up
  DETAIL_EDGES = 1 << 1, // which widths are neighbours, and the order and the form of the constants
} ShapeDetail;

bool shape_of(Shape *shape, const Lemma *lemma, unsigned details); // fails if it is too large, or lacks such details
void shape_free(Shape *shape);
