// All that a proof for every width takes as given. Z3 sees these functions as uninterpreted, and each lemma holds for
// all integers when they have their meaning:
//   pow2 k     2^k                     low x k    x mod 2^k               bit x i      bit i of x, in two's complement
//   shl x k    x * 2^k                 shr x k    x / 2^k, rounded down   band x y     bitwise and
//   mul x y    x * y                   quot x y   x / y, towards zero     witness x y  a bit in which x and y differ
//   ones x, length x, trailing x       how many bits are set, are needed, and are zero at the low end
// No lemma says anything of a negative exponent or position, of `swapped` or of `reversed`.
#pragma once

#include "engine/support/buffer.h"

typedef enum {
  LEMMA_POWER,
  LEMMA_POWERS,
  LEMMA_LOW,
  LEMMA_LOWS,
  LEMMA_SPLIT,
  LEMMA_SHIFT,
  LEMMA_SHIFTS,
  LEMMA_SHIFT_BOUND,
  LEMMA_SHIFT_BY,
  LEMMA_SHIFT_ALGEBRA,
  LEMMA_PRODUCT,
  LEMMA_PRODUCTS,
  LEMMA_PRODUCT_BOUND,
  LEMMA_PRODUCT_BY,
  LEMMA_PRODUCT_ALGEBRA,
  LEMMA_QUOTIENT,
  LEMMA_AND,
  LEMMA_AND_BOUND,
  LEMMA_AND_MASK,
  LEMMA_COUNTS,
  LEMMA_COUNTS_BOUND,
  LEMMA_CONGRUENT_SUM,
  LEMMA_CONGRUENT_PRODUCT,
  LEMMA_CONGRUENT_BITS,
  LEMMA_CONGRUENT_SHIFT,
  LEMMA_BIT_DIFFERS,
  LEMMA_BIT_BOUND,
  LEMMA_BIT_MASK,
  LEMMA_BIT_AND,
  LEMMA_BIT_LOW,
  LEMMA_BIT_SHIFT,
  LEMMA_TOTAL
} WidthLemma;

typedef struct {
  const char *name;
  const char *parameters; // a letter for each
  const char *statement;  // in SMT-LIB
} WidthLemmaInfo;

extern const WidthLemmaInfo width_lemmas[LEMMA_TOTAL];
extern const char width_declarations[], width_definitions[]; // of the functions above, and of those built on them

void width_lemma_print(Buffer *out, WidthLemma lemma); // as a define-fun
