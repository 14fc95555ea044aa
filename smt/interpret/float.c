// Floating-point operations on one lane, as the LangRef words them.
#include "smt/interpret/run.h"

#include <math.h>

enum { MAX_NANS = 7 };

static void add_option(Bits *options, unsigned *count, Bits nan) {
  for (unsigned i = 0; i < *count; i++)
    if (options[i] == nan)
      return;
  options[(*count)++] = nan;
}

// It has any sign, and the preferred payload or that of an operand, which may be made quiet.
static Bits choose_nan(Run *run, const Operation *operation, const Scalar *operands, const Scalar *given,
                       unsigned from) {
  unsigned bits = operation->type.bits, count = 1;
  Bits options[MAX_NANS] = {ieee_quiet_bit(bits)};
  for (int i = 0; i < opcode_table[operation->op].operand_count; i++) {
    if (!isnan(ieee_value(operands[i].bits, from)))
      continue;
    Bits fraction = (operands[i].bits & bits_mask(ieee_fraction_bits(from))) << ieee_fraction_bits(bits) >>
                    ieee_fraction_bits(from);
    add_option(options, &count, fraction | ieee_quiet_bit(bits));
    if (fraction && operation->op != OP_CANONICALIZE)
      add_option(options, &count, fraction);
  }
  Bits choice = given ? given->bits & bits_mask(NAN_CHOICE_BITS - 1) : run_choose(run, 1 + bits_length(count - 1));
  return (choice & 1 ? bits_sign(bits) : 0) | ieee_infinity(bits) | options[choice / 2 % count];
}

static Scalar to_integer(double value, unsigned bits, bool is_signed) {
  double whole = trunc(value), beyond = ldexp(1, (int)bits - is_signed);
  if (!(whole >= (is_signed ? -beyond : 0) && whole < beyond))
    return (Scalar){.poison = true};
  return (Scalar){.bits = whole < 0 ? (Bits)(SignedBits)whole : (Bits)whole};
}

static FloatOrder order(double a, double b) {
  if (isunordered(a, b))
    return IF_UNORDERED;
  if (a == b)
    return IF_EQUAL;
  return a < b ? IF_LESS : IF_GREATER;
}

static double extreme(double a, double b, bool is_least) {
  if (isunordered(a, b))
    return NAN;
  bool is_less = a == b ? signbit(a) : a < b;
  return is_less == is_least ? a : b;
}

static double extreme_number(double a, double b, bool is_least) {
  if (isunordered(a, b))
    return isnan(a) ? b : a;
  return extreme(a, b, is_least);
}

static double arithmetic(Opcode op, double a, double b) {
  switch (op) {
  case OP_FADD: return a + b;
  case OP_FSUB: return a - b;
  case OP_FMUL: return a * b;
  case OP_FDIV: return a / b;
  case OP_SQRT: return sqrt(a);
  case OP_FLOOR: return floor(a);
  case OP_CEIL: return ceil(a);
  case OP_FTRUNC: return trunc(a);
  case OP_ROUND: return round(a);
  case OP_ROUNDEVEN:
  case OP_RINT:
  case OP_NEARBYINT: return nearbyint(a);
  case OP_MINIMUM:
  case OP_MAXIMUM: return extreme(a, b, op == OP_MINIMUM);
  case OP_MINNUM:
  case OP_MINIMUMNUM: return extreme_number(a, b, true);
  case OP_MAXNUM:
  case OP_MAXIMUMNUM: return extreme_number(a, b, false);
  default: return a;
  }
}

// What it may give instead: minnum for a signaling NaN, and fmuladd if it rounds the product.
static Bits other_result(const Operation *operation, const Scalar *operands, Bits usual) {
  unsigned bits = operation->type.bits;
  if (operation->op == OP_MINNUM || operation->op == OP_MAXNUM)
    return (ieee_class(operands[0].bits, bits) | ieee_class(operands[1].bits, bits)) & CLASS_SIGNALING_NAN
               ? ieee_preferred_nan(bits)
               : usual;
  if (operation->op != OP_FMULADD)
    return usual;
  Bits product = ieee_round(ieee_value(operands[0].bits, bits) * ieee_value(operands[1].bits, bits), bits);
  return ieee_round(ieee_value(product, bits) + ieee_value(operands[2].bits, bits), bits);
}

static Scalar own_result(const Operation *operation, const Scalar *operands, unsigned from) {
  Bits a = operands[0].bits, b = operands[1].bits;
  unsigned bits = operation->type.bits;
  Bits sign = bits_sign(bits);
  bool is_negative = bits_negative(a, from);
  switch (operation->op) {
  case OP_FNEG: return (Scalar){.bits = a ^ sign};
  case OP_FABS: return (Scalar){.bits = a & ~sign};
  case OP_COPYSIGN: return (Scalar){.bits = (a & ~sign) | (b & sign)};
  case OP_FCMP: return (Scalar){.bits = (operation->variant & order(ieee_value(a, from), ieee_value(b, from))) != 0};
  case OP_IS_FPCLASS: return (Scalar){.bits = (operation->immediate & ieee_class(a, from)) != 0};
  case OP_UITOFP:
    return (Scalar){.bits = ieee_from_unsigned(a, bits), .poison = (operation->flags & FLAG_NNEG) && is_negative};
  case OP_SITOFP:
    return (Scalar){.bits = is_negative ? sign | ieee_from_unsigned(-a & bits_mask(from), bits)
                                        : ieee_from_unsigned(a, bits)};
  case OP_FMA:
  case OP_FMULADD:
    return (Scalar){.bits =
                        ieee_fused(ieee_value(a, from), ieee_value(b, from), ieee_value(operands[2].bits, from), bits)};
  case OP_FPTOUI:
  case OP_FPTOSI: return to_integer(ieee_value(a, from), bits, operation->op == OP_FPTOSI);
  default:
    return (Scalar){.bits = ieee_round(arithmetic(operation->op, ieee_value(a, from), ieee_value(b, from)), bits)};
  }
}

bool run_forbids_class(Run *run, Type type, Bits bits, unsigned classes) {
  if (!classes || type.kind == TYPE_INT)
    return false;
  if (type_is_ieee(run->context->pool, type))
    return ieee_class(bits, type.bits) & classes;
  run->pending_taint |= run_note_approximation(run, "the class of a float that is not modelled");
  return false;
}

Scalar compute_float(Run *run, const Operation *operation, const Scalar *operands, uint32_t count, Type from) {
  unsigned classes = flags_forbidden_classes(operation->flags);
  Scalar result = own_result(operation, operands, from.bits);
  bool is_given = count > (uint32_t)opcode_table[operation->op].operand_count;
  result.bits &= bits_mask(operation->type.bits);
  Bits other = other_result(operation, operands, result.bits);
  if (other != result.bits) {
    run->pending_taint |= TAINT_CHOICE;
    if (is_given ? bits_negative(operands[count - 1].bits, NAN_CHOICE_BITS) : run_choose(run, 1))
      result.bits = other;
  }
  result.poison |= run_forbids_class(run, operation->type, result.bits, classes);
  for (int i = 0; i < opcode_table[operation->op].operand_count; i++)
    result.poison |= operands[i].poison || run_forbids_class(run, from, operands[i].bits, classes);
  if (opcode_table[operation->op].makes_nan && !result.poison && isnan(ieee_value(result.bits, operation->type.bits))) {
    result.bits = choose_nan(run, operation, operands, is_given ? &operands[count - 1] : NULL, from.bits);
    run->pending_taint |= TAINT_CHOICE;
  }
  return result;
}
