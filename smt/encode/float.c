// Floating-point operations on one lane. Only rounding goes to the solver's theory of floats. Signs, classes and NaNs
// are spelled out in bits, so that many proofs hold whatever the rounded arithmetic gives.
#include "smt/encode/encoder.h"

static Term magnitude(Terms *terms, Term a) { return term_with(terms, T_AND, a, bits_signed_max(term_bits(terms, a))); }

static Term exceeds(Terms *terms, Term a, Bits limit) {
  return term_binary(terms, T_ULT, term_like(terms, a, limit), a);
}

static Term is_nan(Terms *terms, Term a) {
  return exceeds(terms, magnitude(terms, a), ieee_infinity(term_bits(terms, a)));
}

static Term with_sign(Terms *terms, Term a, Term is_negative) {
  Term positive = magnitude(terms, a);
  return term_ite(terms, is_negative, term_with(terms, T_OR, positive, bits_sign(term_bits(terms, a))), positive);
}

static Term negated(Terms *terms, Term a) { return term_with(terms, T_XOR, a, bits_sign(term_bits(terms, a))); }

Term float_in_classes(Terms *terms, Term a, unsigned classes) {
  unsigned bits = term_bits(terms, a);
  Bits infinity = ieee_infinity(bits), normal = (Bits)1 << ieee_fraction_bits(bits);
  const struct {
    FloatClass positive, negative;
    Bits least, greatest;
  } ranges[] = {{CLASS_POSITIVE_ZERO, CLASS_NEGATIVE_ZERO, 0, 0},
                {CLASS_POSITIVE_SUBNORMAL, CLASS_NEGATIVE_SUBNORMAL, 1, normal - 1},
                {CLASS_POSITIVE_NORMAL, CLASS_NEGATIVE_NORMAL, normal, infinity - 1},
                {CLASS_POSITIVE_INFINITY, CLASS_NEGATIVE_INFINITY, infinity, infinity},
                {CLASS_SIGNALING_NAN, CLASS_SIGNALING_NAN, infinity + 1, ieee_preferred_nan(bits) - 1},
                {CLASS_QUIET_NAN, CLASS_QUIET_NAN, ieee_preferred_nan(bits), bits_signed_max(bits)}};
  Term size = magnitude(terms, a), holds = TERM_FALSE;
  for (size_t i = 0; i < COUNT_OF(ranges); i++) {
    if (!(classes & (ranges[i].positive | ranges[i].negative)))
      continue;
    Term outside =
        term_or(terms, term_with(terms, T_ULT, size, ranges[i].least), exceeds(terms, size, ranges[i].greatest));
    Term of_sign = term_ite(terms, term_negative(terms, a), term_truth(classes & ranges[i].negative),
                            term_truth(classes & ranges[i].positive));
    holds = term_or(terms, holds, term_and(terms, of_sign, term_not(terms, outside)));
  }
  return holds;
}

// An integer that is ordered as the number is, and the same for both zeroes.
static Term rank(Terms *terms, Term a) {
  Term size = magnitude(terms, a);
  return term_ite(terms, term_negative(terms, a), term_binary(terms, T_SUB, term_like(terms, a, 0), size), size);
}

static Term compare(Terms *terms, unsigned orders, Term a, Term b) {
  Term left = rank(terms, a), right = rank(terms, b);
  Term unless_less =
      term_ite(terms, term_equal(terms, left, right), term_truth(orders & IF_EQUAL), term_truth(orders & IF_GREATER));
  return term_ite(terms, term_or(terms, is_nan(terms, a), is_nan(terms, b)), term_truth(orders & IF_UNORDERED),
                  term_ite(terms, term_binary(terms, T_SLT, left, right), term_truth(orders & IF_LESS), unless_less));
}

static SymbolicScalar to_integer(Terms *terms, Term a, unsigned bits, bool is_signed) {
  unsigned from = term_bits(terms, a), fraction_bits = ieee_fraction_bits(from), wide = MAX(from, bits);
  Bits bias = (Bits)ieee_bias(from);
  Term exponent = term_resize(terms, term_slice(terms, a, fraction_bits, ieee_exponent_bits(from)), wide, false);
  Term significand =
      term_with(terms, T_OR, term_resize(terms, term_resize(terms, a, fraction_bits, false), wide, false),
                (Bits)1 << fraction_bits);
  Term whole = term_like(terms, exponent, bias + fraction_bits); // the exponent at which the significand is the value
  Term size = term_ite(terms, term_binary(terms, T_ULT, exponent, whole),
                       term_binary(terms, T_LSHR, significand, term_binary(terms, T_SUB, whole, exponent)),
                       term_binary(terms, T_SHL, significand, term_binary(terms, T_SUB, exponent, whole)));
  size = term_resize(terms, size, bits, false);
  Term is_negative = term_negative(terms, a);
  Term most = term_ite(terms, is_negative, term_like(terms, size, is_signed ? bits_sign(bits) : 0),
                       term_like(terms, size, is_signed ? bits_signed_max(bits) : bits_mask(bits)));
  Term too_large = term_or(terms, exceeds(terms, exponent, bias + bits - 1), term_binary(terms, T_ULT, most, size));
  return (SymbolicScalar){
      term_ite(terms, is_negative, term_binary(terms, T_SUB, term_like(terms, size, 0), size), size),
      term_or(terms, float_in_classes(terms, a, CLASS_NAN | CLASS_INFINITY), too_large), 0};
}

static Term from_integer(Terms *terms, Term a, unsigned bits, bool is_signed) {
  Term is_negative = is_signed ? term_negative(terms, a) : TERM_FALSE;
  Term size = term_ite(terms, is_negative, term_binary(terms, T_SUB, term_like(terms, a, 0), a), a);
  return with_sign(terms, term_apply(terms, SYMBOL_FLOAT_OF_UNSIGNED, 0, bits, size, 0, 0), is_negative);
}

Term float_nan_resized(Terms *terms, Term nan, unsigned bits) {
  unsigned from = ieee_fraction_bits(term_bits(terms, nan)), to = ieee_fraction_bits(bits);
  Term fraction = term_slice(terms, nan, from - MIN(from, to), MIN(from, to));
  return term_with(terms, T_OR, term_with(terms, T_SHL, term_resize(terms, fraction, bits, false), to - MIN(from, to)),
                   ieee_infinity(bits));
}

// The NaN that is wished for, if the LangRef allows it, and otherwise the preferred one.
static Term chosen_nan(Terms *terms, Term wish, const SymbolicScalar *inputs, unsigned count, bool must_quiet) {
  unsigned bits = term_bits(terms, wish);
  Term size = magnitude(terms, wish), allowed = term_with(terms, T_EQ, size, ieee_preferred_nan(bits));
  for (unsigned i = 0; i < count; i++) {
    Term input = inputs[i].bits;
    Term copied = term_bits(terms, input) == bits ? magnitude(terms, input) : float_nan_resized(terms, input, bits);
    Term is_quieted = term_equal(terms, size, term_with(terms, T_OR, copied, ieee_quiet_bit(bits)));
    Term is_unchanged = must_quiet ? TERM_FALSE : term_and(terms, term_equal(terms, size, copied), is_nan(terms, wish));
    allowed = term_or(terms, allowed, term_and(terms, is_nan(terms, input), term_or(terms, is_quieted, is_unchanged)));
  }
  return term_ite(terms, allowed, wish, term_like(terms, wish, ieee_preferred_nan(bits)));
}

static Term commuting(Terms *terms, SymbolKind kind, Term a, Term b) {
  return term_apply(terms, kind, 0, term_bits(terms, a), MIN(a, b), MAX(a, b), 0);
}

static Term signs_differ(Terms *terms, Term a, Term b) {
  return term_differs(terms, term_negative(terms, a), term_negative(terms, b));
}

static bool has_magnitude(Terms *terms, Term a, double value) {
  return term_is(terms, magnitude(terms, a), ieee_round(value, term_bits(terms, a)));
}

typedef struct {
  Term greater, lesser;
  Term first_is_greater;
} Magnitudes;

static Magnitudes in_order(Terms *terms, Term a, Term b) {
  Term left = magnitude(terms, a), right = magnitude(terms, b), is_greater = term_binary(terms, T_ULT, right, left);
  return (Magnitudes){term_ite(terms, is_greater, left, right), term_ite(terms, is_greater, right, left), is_greater};
}

// Only the magnitudes, and whether they are added or subtracted, are rounded. The sign is the greater operand's, and
// numbers that cancel give 0.0.
static Term sum(Terms *terms, Term first, Term second) {
  Term a = MIN(first, second), b = MAX(first, second), subtracts = signs_differ(terms, a, b);
  Magnitudes m = in_order(terms, a, b);
  Term size;
  if (has_magnitude(terms, a, 0) || has_magnitude(terms, b, 0))
    size = magnitude(terms, has_magnitude(terms, a, 0) ? b : a);
  else
    size = term_ite(terms, term_with(terms, T_EQ, m.lesser, 0), m.greater,
                    term_apply(terms, SYMBOL_FLOAT_ADD, 0, term_bits(terms, a), m.greater,
                               with_sign(terms, m.lesser, subtracts), 0));
  Term cancels = term_and(terms, subtracts, term_equal(terms, magnitude(terms, a), magnitude(terms, b)));
  Term is_finite = term_with(terms, T_ULT, m.greater, ieee_infinity(term_bits(terms, a)));
  size = term_ite(terms, term_and(terms, cancels, is_finite), term_like(terms, a, 0), size);
  Term is_negative = term_ite(terms, m.first_is_greater, term_negative(terms, a), term_negative(terms, b));
  return with_sign(terms, size, term_and(terms, is_negative, term_not(terms, cancels)));
}

static Term product(Terms *terms, Term a, Term b) {
  Term size;
  if (has_magnitude(terms, a, 1) || has_magnitude(terms, b, 1))
    size = has_magnitude(terms, a, 1) ? b : a;
  else
    size = commuting(terms, SYMBOL_FLOAT_MUL, magnitude(terms, a), magnitude(terms, b));
  return with_sign(terms, size, signs_differ(terms, a, b));
}

static Term fused(Terms *terms, Term a, Term b, Term c) {
  Magnitudes m = in_order(terms, MIN(a, b), MAX(a, b));
  return term_apply(terms, SYMBOL_FLOAT_FMA, 0, term_bits(terms, a),
                    with_sign(terms, m.greater, signs_differ(terms, a, b)), m.lesser, c);
}

// The product is rounded if that gives what is wished for, or any NaN where a NaN is.
static Term fused_or_not(Terms *terms, Term a, Term b, Term c, Term wish) {
  Term once = fused(terms, a, b, c), twice = sum(terms, product(terms, a, b), c);
  Term is_split = term_ite(terms, is_nan(terms, wish), is_nan(terms, twice), term_equal(terms, wish, twice));
  return term_ite(terms, is_split, twice, once);
}

static Term integral(Terms *terms, Term a, Rounding rounding) {
  return term_apply(terms, SYMBOL_FLOAT_INTEGRAL, rounding, term_bits(terms, a), a, 0, 0);
}

// Here -0.0 is less than 0.0.
static Term extreme(Terms *terms, Term a, Term b, bool is_least) {
  Term is_less = term_ite(terms, signs_differ(terms, a, b), term_negative(terms, a),
                          term_binary(terms, T_SLT, rank(terms, a), rank(terms, b)));
  return is_least ? term_ite(terms, is_less, a, b) : term_ite(terms, is_less, b, a);
}

// It is right unless an operand is a NaN.
static Term rounded(Terms *terms, const Operation *operation, const SymbolicScalar *operands) {
  unsigned bits = operation->type.bits;
  Term a = operands[0].bits, b = operands[1].bits;
  switch (operation->op) {
  case OP_FADD: return sum(terms, a, b);
  case OP_FSUB: return sum(terms, a, negated(terms, b));
  case OP_FMUL: return product(terms, a, b);
  case OP_FDIV:
    return with_sign(terms, term_apply(terms, SYMBOL_FLOAT_DIV, 0, bits, magnitude(terms, a), magnitude(terms, b), 0),
                     signs_differ(terms, a, b));
  case OP_FPEXT:
  case OP_FPTRUNC:
    return with_sign(terms, term_apply(terms, SYMBOL_FLOAT_RESIZE, 0, bits, magnitude(terms, a), 0, 0),
                     term_negative(terms, a));
  case OP_FMA: return fused(terms, a, b, operands[2].bits);
  case OP_FMULADD: return fused_or_not(terms, a, b, operands[2].bits, operands[3].bits);
  case OP_SQRT: return term_apply(terms, SYMBOL_FLOAT_SQRT, 0, bits, a, 0, 0);
  case OP_FLOOR: return integral(terms, a, ROUND_DOWN);
  case OP_CEIL: return integral(terms, a, ROUND_UP);
  case OP_FTRUNC: return integral(terms, a, ROUND_TO_ZERO);
  case OP_ROUND: return integral(terms, a, ROUND_TIES_AWAY);
  case OP_ROUNDEVEN:
  case OP_RINT:
  case OP_NEARBYINT: return integral(terms, a, ROUND_TIES_EVEN);
  case OP_MINIMUM:
  case OP_MAXIMUM: return extreme(terms, a, b, operation->op == OP_MINIMUM);
  case OP_CANONICALIZE: return a;
  default: UNREACHABLE();
  }
}

static Term arithmetic(Terms *terms, const Operation *operation, const SymbolicScalar *operands) {
  unsigned count = (unsigned)opcode_table[operation->op].operand_count;
  Term result = rounded(terms, operation, operands);
  Term makes_nan = count > 1 || operation->op == OP_SQRT ? is_nan(terms, result) : TERM_FALSE;
  for (unsigned i = 0; i < count; i++)
    makes_nan = term_or(terms, makes_nan, is_nan(terms, operands[i].bits));
  return term_ite(terms, makes_nan,
                  chosen_nan(terms, operands[count].bits, operands, count, operation->op == OP_CANONICALIZE), result);
}

// These prefer a number to a NaN. But minnum and maxnum may give a NaN for a signaling one, and do if one is wished
// for.
static Term extreme_number(Terms *terms, Opcode op, const SymbolicScalar *operands) {
  Term a = operands[0].bits, b = operands[1].bits, wish = operands[2].bits;
  Term makes_nan = term_and(terms, is_nan(terms, a), is_nan(terms, b));
  Term signals =
      term_or(terms, float_in_classes(terms, a, CLASS_SIGNALING_NAN), float_in_classes(terms, b, CLASS_SIGNALING_NAN));
  if (op == OP_MINNUM || op == OP_MAXNUM)
    makes_nan = term_or(terms, makes_nan, term_and(terms, signals, is_nan(terms, wish)));
  Term number = extreme(terms, a, b, op == OP_MINNUM || op == OP_MINIMUMNUM);
  number = term_ite(terms, is_nan(terms, a), b, term_ite(terms, is_nan(terms, b), a, number));
  return term_ite(terms, makes_nan, chosen_nan(terms, wish, operands, 2, false), number);
}

static SymbolicScalar own_result(Terms *terms, const Operation *operation, const SymbolicScalar *operands) {
  Term a = operands[0].bits, b = operands[1].bits;
  SymbolicScalar result = {.poison = operation->flags & FLAG_NNEG ? term_negative(terms, a) : TERM_FALSE};
  switch (operation->op) {
  case OP_FNEG: result.bits = negated(terms, a); break;
  case OP_FABS: result.bits = magnitude(terms, a); break;
  case OP_COPYSIGN: result.bits = with_sign(terms, a, term_negative(terms, b)); break;
  case OP_FCMP: result.bits = compare(terms, operation->variant, a, b); break;
  case OP_IS_FPCLASS: result.bits = float_in_classes(terms, a, (unsigned)operation->immediate); break;
  case OP_UITOFP:
  case OP_SITOFP: result.bits = from_integer(terms, a, operation->type.bits, operation->op == OP_SITOFP); break;
  case OP_FPTOUI:
  case OP_FPTOSI: return to_integer(terms, a, operation->type.bits, operation->op == OP_FPTOSI);
  case OP_MINNUM:
  case OP_MAXNUM:
  case OP_MINIMUMNUM:
  case OP_MAXIMUMNUM: result.bits = extreme_number(terms, operation->op, operands); break;
  default: result.bits = arithmetic(terms, operation, operands);
  }
  return result;
}

Term float_zero_with_sign(Terms *terms, Term a, Term is_negative) {
  Term zero = term_ite(terms, is_negative, term_like(terms, a, bits_sign(term_bits(terms, a))), term_like(terms, a, 0));
  return term_ite(terms, term_with(terms, T_EQ, magnitude(terms, a), 0), zero, a);
}

// The classes of other formats are not modelled, so each set of them is an unknown test.
Term float_is_forbidden(Encoder *e, Type type, Term a, unsigned classes) {
  if (!classes || type.kind == TYPE_INT)
    return TERM_FALSE;
  if (type_is_ieee(e->context->pool, type))
    return float_in_classes(e->terms, a, classes);
  return term_apply(e->terms, SYMBOL_OPAQUE, 0, 1, term_constant(e->terms, 32, type.spelling),
                    term_constant(e->terms, 32, classes), a);
}

SymbolicScalar encode_float(Encoder *e, const Operation *operation, Type from, const SymbolicScalar *operands) {
  Terms *terms = e->terms;
  unsigned classes = flags_forbidden_classes(operation->flags);
  SymbolicScalar result = own_result(terms, operation, operands);
  result.poison = term_or(terms, result.poison, float_is_forbidden(e, operation->type, result.bits, classes));
  for (int i = 0; i < opcode_table[operation->op].operand_count; i++)
    result.poison = term_or(terms, result.poison,
                            term_or(terms, operands[i].poison, float_is_forbidden(e, from, operands[i].bits, classes)));
  return result;
}
