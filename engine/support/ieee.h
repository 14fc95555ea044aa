// IEEE 754's binary16, binary32 and binary64, each known by its width.
#pragma once

#include "engine/support/bits.h"

// As llvm.is.fpclass and nofpclass number them.
typedef enum {
  CLASS_SIGNALING_NAN = 1 << 0,
  CLASS_QUIET_NAN = 1 << 1,
  CLASS_NEGATIVE_INFINITY = 1 << 2,
  CLASS_NEGATIVE_NORMAL = 1 << 3,
  CLASS_NEGATIVE_SUBNORMAL = 1 << 4,
  CLASS_NEGATIVE_ZERO = 1 << 5,
  CLASS_POSITIVE_ZERO = 1 << 6,
  CLASS_POSITIVE_SUBNORMAL = 1 << 7,
  CLASS_POSITIVE_NORMAL = 1 << 8,
  CLASS_POSITIVE_INFINITY = 1 << 9,
  CLASS_NAN = CLASS_SIGNALING_NAN | CLASS_QUIET_NAN,
  CLASS_INFINITY = CLASS_NEGATIVE_INFINITY | CLASS_POSITIVE_INFINITY,
} FloatClass;

static inline unsigned ieee_fraction_bits(unsigned width) {
  enum { OF_HALF = 10, OF_FLOAT = 23, OF_DOUBLE = 52 };
  if (width == 16)
    return OF_HALF;
  return width == 32 ? OF_FLOAT : OF_DOUBLE;
}
static inline unsigned ieee_exponent_bits(unsigned width) { return width - 1 - ieee_fraction_bits(width); }
static inline int ieee_bias(unsigned width) { return (int)bits_signed_max(ieee_exponent_bits(width)); }
static inline Bits ieee_infinity(unsigned width) {
  return bits_signed_max(width) & ~bits_mask(ieee_fraction_bits(width));
}
static inline Bits ieee_quiet_bit(unsigned width) { return bits_sign(ieee_fraction_bits(width)); }
static inline Bits ieee_preferred_nan(unsigned width) { return ieee_infinity(width) | ieee_quiet_bit(width); }

double ieee_value(Bits bits, unsigned width);
// To the nearest, with ties to even. Any NaN becomes the preferred one. A sum, product or quotient of narrower values
// may be rounded to a double first, since that has more than twice their precision.
Bits ieee_round(double value, unsigned width);
Bits ieee_from_unsigned(Bits value, unsigned width);
Bits ieee_fused(double a, double b, double c, unsigned width); // a * b + c, rounded once; not of halves
FloatClass ieee_class(Bits bits, unsigned width);
