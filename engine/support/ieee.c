#include "engine/support/ieee.h"

#include "engine/support/memory.h"

#include <math.h>

double ieee_value(Bits bits, unsigned width) {
  unsigned fraction_bits = ieee_fraction_bits(width);
  Bits magnitude = bits & bits_signed_max(width), fraction = bits & bits_mask(fraction_bits);
  int exponent = (int)(magnitude >> fraction_bits);
  double value = fraction ? NAN : INFINITY;
  if (magnitude < ieee_infinity(width))
    value = ldexp((double)(fraction | (Bits)(exponent != 0) << fraction_bits),
                  MAX(exponent, 1) - ieee_bias(width) - (int)fraction_bits);
  return bits_negative(bits, width) ? -value : value;
}

Bits ieee_round(double value, unsigned width) {
  if (isnan(value))
    return ieee_preferred_nan(width);
  Bits sign = signbit(value) ? bits_sign(width) : 0;
  if (isinf(value) || value == 0)
    return sign | (value == 0 ? 0 : ieee_infinity(width));
  unsigned fraction_bits = ieee_fraction_bits(width);
  int exponent = MAX(ilogb(value), 1 - ieee_bias(width));
  // The leading bit of the significand adds one to the exponent's field, as does a carry from rounding.
  Bits significand = (uint64_t)nearbyint(ldexp(fabs(value), (int)fraction_bits - exponent));
  return sign | MIN(((Bits)(exponent + ieee_bias(width) - 1) << fraction_bits) + significand, ieee_infinity(width));
}

// Whatever a double cannot hold exactly is beyond a half's range anyway.
Bits ieee_from_unsigned(Bits value, unsigned width) {
  return ieee_round(width == 32 ? (float)value : (double)value, width);
}

Bits ieee_fused(double a, double b, double c, unsigned width) {
  return ieee_round(width == 32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c), width);
}

FloatClass ieee_class(Bits bits, unsigned width) {
  Bits magnitude = bits & bits_signed_max(width);
  bool is_negative = bits_negative(bits, width);
  if (magnitude > ieee_infinity(width))
    return bits & ieee_quiet_bit(width) ? CLASS_QUIET_NAN : CLASS_SIGNALING_NAN;
  if (magnitude == ieee_infinity(width))
    return is_negative ? CLASS_NEGATIVE_INFINITY : CLASS_POSITIVE_INFINITY;
  if (magnitude >> ieee_fraction_bits(width))
    return is_negative ? CLASS_NEGATIVE_NORMAL : CLASS_POSITIVE_NORMAL;
  if (magnitude)
    return is_negative ? CLASS_NEGATIVE_SUBNORMAL : CLASS_POSITIVE_SUBNORMAL;
  return is_negative ? CLASS_NEGATIVE_ZERO : CLASS_POSITIVE_ZERO;
}
