#include "engine/llvm/newer.h"

#include "engine/ir/token.h"
#include "engine/llvm/listing.h"

#include <ctype.h>
#include <float.h>
#include <math.h>

typedef struct {
  const char *name;
  unsigned exponent_bits, fraction_bits;
  bool has_integer_bit;
} FloatFormat;

static const FloatFormat
    formats[] =
        {
            {"half", 5, 10, false},        {"bfloat", 8, 7, false},   {"float", 8, 23, false},
            {"double", 11, 52, false},     {"fp128", 15, 112, false}, {"x86_fp80", 15, 63, true},
            {"ppc_fp128", 11, 116, false}, // the first of its two doubles is the low half, so only its width is used
};
static const FloatFormat *const pair_of_doubles = &formats[COUNT_OF(formats) - 1];

static const FloatFormat *format_named(const char *at, const char *end) {
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (starts_with(at, formats[i].name) && at + strlen(formats[i].name) == end)
      return &formats[i];
  return NULL;
}

static unsigned sign_position(const FloatFormat *format) {
  return format->exponent_bits + format->has_integer_bit + format->fraction_bits;
}

// The parser folds the cast, so one spelling serves every type.
static void add_pattern(Buffer *out, const FloatFormat *format, Bits pattern) {
  buffer_printf(out, "bitcast (i%u ", sign_position(format) + 1);
  buffer_add_unsigned(out, pattern);
  buffer_printf(out, " to %s)", format->name);
}

// f0x3C00, which is the bits themselves.
static const char *add_bits_literal(Buffer *out, const char *at, const FloatFormat *format) {
  Bits pattern = 0;
  const char *end = starts_with(at, "f0x") ? parse_bits(at + 1, &pattern) : NULL;
  if (end != token_end(at) || bits_length(pattern) > sign_position(format) + 1)
    return NULL;
  add_pattern(out, format, pattern);
  return end;
}

// +inf, -qnan, +nan(0x1) and +snan(0x1).
static const char *add_special_literal(Buffer *out, const char *at, const FloatFormat *format) {
  if ((*at != '+' && *at != '-') || format == pair_of_doubles)
    return NULL;
  const char *word = at + 1, *end = token_end(word);
  Bits quiet = (Bits)1 << (format->fraction_bits - 1), fraction = 0;
  if (starts_with(word, "nan(") || starts_with(word, "snan(")) {
    end = parse_bits(end + 1, &fraction);
    if (!end || *end++ != ')' || fraction >= quiet)
      return NULL;
    fraction |= *word == 'n' ? quiet : 0;
  } else if (starts_with(word, "qnan") && end == word + strlen("qnan")) {
    fraction = quiet;
  } else if (!starts_with(word, "inf") || end != word + strlen("inf")) {
    return NULL;
  }
  Bits exponent = bits_mask(format->exponent_bits + format->has_integer_bit) << format->fraction_bits;
  add_pattern(out, format, (Bits)(*at == '-') << sign_position(format) | exponent | fraction);
  return end;
}

// To nearest, ties to even: the addition pushes out the bits that the format lacks.
static double round_to_format(double value, const FloatFormat *format) {
  int exponent, least_exponent = 3 - (1 << (format->exponent_bits - 1));
  frexp(value, &exponent);
  int last_place = MAX(exponent, least_exponent) - 1 - (int)format->fraction_bits;
  double shifter = copysign(ldexp(1, last_place + DBL_MANT_DIG - 1), value);
  volatile double shifted = value + shifter;
  return copysign(shifted - shifter, value);
}

// 1.0e-01 and 0x1.8p3, which need no longer be exact in their type.
static const char *add_number_literal(Buffer *out, const char *at, const FloatFormat *format) {
  if (!isdigit((unsigned char)at[*at == '-' || *at == '+']) || format->fraction_bits >= DBL_MANT_DIG)
    return NULL;
  char *end;
  double value = strtod(at, &end);
  if (!memchr(at, '.', (size_t)(end - at)))
    return NULL;
  if (format->fraction_bits == FLT_MANT_DIG - 1)
    value = strtof(at, NULL);
  else if (format->fraction_bits < FLT_MANT_DIG)
    value = round_to_format(value, format);
  uint64_t pattern;
  memcpy(&pattern, &value, sizeof pattern);
  buffer_printf(out, "0x%016llX", (unsigned long long)pattern);
  return end;
}

static const char *add_float_literal(Buffer *out, const char *at, const FloatFormat *format) {
  const char *end = add_bits_literal(out, at, format);
  if (!end)
    end = add_special_literal(out, at, format);
  return end ? end : add_number_literal(out, at, format);
}

static const char *add_target_memory(Buffer *out, const char *at) {
  if (!starts_with(at, "target_mem: "))
    return NULL;
  const char *access = at + strlen("target_mem: "), *end = token_end(access);
  int length = (int)(end - access);
  if (*end != ',' && *end != ')') // a label
    return NULL;
  buffer_printf(out, "target_mem0: %.*s, target_mem1: %.*s", length, access, length, access);
  return end;
}

void respell_newer(Buffer *out, const char *text) {
  const FloatFormat *format = NULL; // a literal is of the last such type on its line
  for (const char *at = text, *end; *at; at = end) {
    end = add_target_memory(out, at);
    if (!end && format)
      end = add_float_literal(out, at, format);
    if (end)
      continue;
    end = *at == ';' ? line_end(at) : token_end(at);
    if (*at == '\n' || format_named(at, end))
      format = format_named(at, end);
    buffer_append(out, at, (size_t)(end - at));
  }
}
